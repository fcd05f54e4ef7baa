package main

import (
	"encoding/json"
	"fmt"
	"os"

	"mien/internal/lab"
)

type livenessCommand struct {
	Folders   []string `arg:"" name:"folder" type:"existingdir" help:"A folder of clips for each camera. The name of a clip, or of a folder above it, starts with live, print, replay or mask."`
	NewCamera bool     `help:"Judge as a camera that has learnt no usual texture would, and as --from does."`
	JSON      bool     `name:"json" help:"Print JSON, with the clips that were judged wrongly."`
}

func (*livenessCommand) Help() string {
	return "Each clip's face is enrolled from its first second, and then checked by passive liveness. Each camera has learnt its usual texture from the other people's live clips."
}

func (c *livenessCommand) Run(l *lab.Lab) error {
	clips, err := lab.LabelledClips(c.Folders, nil)
	if err != nil {
		return err
	}
	reports, err := l.Present(clips, !c.NewCamera)
	if err != nil {
		return err
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(reports)
	}
	for _, report := range reports {
		fmt.Println(report)
	}
	return nil
}
