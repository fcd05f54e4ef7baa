package main

import (
	"fmt"

	"github.com/google/renameio/v2"

	"mien/internal/lab"
)

type trainCommand struct {
	Dirs []string `arg:"" name:"dir" help:"Folders with a folder of pictures or videos for each person, at any depth."`
	Out  string   `required:"" type:"path" placeholder:"FILE" help:"Where to write the model. The daemon uses background.model in its state folder."`
	Seed uint64   `default:"1" help:"The same seed and faces give the same bytes."`
}

func (c *trainCommand) Run(l *lab.Lab) error {
	// Made first, so that a wrong path does not cost the training.
	out, err := renameio.NewPendingFile(c.Out, renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer func() { _ = out.Cleanup() }()
	model, people, err := l.Train(c.Dirs, c.Seed)
	if err != nil {
		return err
	}
	if _, err := out.Write(model); err != nil {
		return err
	}
	if err := out.CloseAtomicallyReplace(); err != nil {
		return err
	}
	fmt.Printf("wrote %s: %d people, %d bytes\n", c.Out, people, len(model))
	return nil
}
