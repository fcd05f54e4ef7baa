package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"mien/api"
	"mien/internal/lab"
	"mien/internal/lab/spoof"
	"mien/internal/support/files"
	"mien/realtime/liveness"
)

type attackCommand struct {
	Pictures []string     `arg:"" name:"picture" help:"Pictures of faces, or folders of them."`
	Kind     []spoof.Kind `default:"${kinds}" enum:"${kinds}" placeholder:"KIND" help:"Which of ${kinds} (default: all, in turn)."`
	Count    int          `default:"80" help:"How many attacks."`
	Seed     uint32       `default:"1" help:"The same seed and pictures give the same attacks."`
	Liveness api.Liveness `default:"passive" enum:"passive,challenge" help:"passive or challenge."`
	Usual    *float64     `placeholder:"SCORE" help:"The texture of living faces that the camera has learnt (default: none)."`
	Out      string       `type:"path" placeholder:"FILE.y4m" help:"Write one attack as a video, and run none."`
	Number   uint16       `help:"Which attack --out writes."`
	JSON     bool         `name:"json" help:"Print JSON."`
}

func (*attackCommand) Help() string {
	return "Each picture's face is enrolled, and its photo is then shown to a simulated camera. The exit status is 1 if an attack passes."
}

func (c *attackCommand) Run(l *lab.Lab) error {
	pictures, err := files.Media(c.Pictures...)
	if err != nil {
		return err
	}
	attacks := lab.Attacks{Pictures: pictures, Kinds: c.Kind, Count: max(c.Count, 1), Seed: uint64(c.Seed), Liveness: c.Liveness}
	if c.Usual != nil {
		attacks.Usual = liveness.Texture{Score: *c.Usual, Known: true}
	}
	if c.Out != "" {
		return c.write(l, attacks)
	}
	tallies, err := l.Attack(attacks)
	if err != nil {
		return err
	}
	for _, t := range tallies {
		if !c.JSON {
			fmt.Printf("%-8s %4d tried, %4d matched, %d passed\n", t.Kind, t.Tried, t.Matched, len(t.Passed))
		}
		for _, number := range t.Passed {
			err = errors.Join(err, fmt.Errorf("attack %d passed: %s", number, t.Kind))
		}
	}
	if c.JSON {
		return errors.Join(err, json.NewEncoder(os.Stdout).Encode(tallies))
	}
	return err
}

func (c *attackCommand) write(l *lab.Lab, attacks lab.Attacks) error {
	attack, _, err := l.Stage(attacks, int(c.Number))
	if err != nil {
		return err
	}
	out, err := os.Create(c.Out)
	if err != nil {
		return err
	}
	return errors.Join(attack.WriteVideo(out), out.Close())
}
