package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"mien/capture/bundle"
	"mien/capture/face"
	"mien/internal/lab"
	"mien/internal/lab/spoof"
	"mien/internal/support/files"
)

type fitCommand struct {
	Data []string `arg:"" name:"protocol-or-studio" help:"Protocols with many people, which are never used for evaluation, and folders of people who were recorded in one room each. The first protocol enrols several pictures of each person."`

	Liveness bool     `group:"Liveness" help:"Fit the table of liveness instead. The arguments are then folders as mien-lab liveness takes them."`
	LeaveOut bool     `group:"Liveness" help:"Print no table, but how the arguments' clips fare with each camera and each person left out of the fit in turn."`
	Live     []string `group:"Liveness" sep:"none" type:"existingdir" placeholder:"DIR" help:"A further camera, all of whose clips are live."`
	Photos   []string `group:"Liveness" sep:"none" placeholder:"PATH" help:"Pictures of faces, or folders of them, for simulated attacks."`
	Count    int      `group:"Liveness" default:"640" help:"How many of those."`

	Network   string  `group:"Another recogniser" type:"existingfile" placeholder:"FILE" help:"An ONNX network that maps an aligned face to an embedding."`
	Size      int     `group:"Another recogniser" default:"112" help:"The side of its input, in pixels."`
	BGR       bool    `group:"Another recogniser" name:"bgr" help:"It takes blue first, not red."`
	Mean      float32 `group:"Another recogniser" default:"127.5" help:"What is subtracted from each level of 0 to 255."`
	Deviation float32 `group:"Another recogniser" default:"127.5" help:"What that is divided by."`
}

func (*fitCommand) Help() string {
	return "It prints a recogniser's bundle. The config's key recogniser names such a file, and the built-in ones are in capture/bundle. With --liveness it prints realtime/liveness/table.json."
}

func (c *fitCommand) Validate() error {
	if c.Size < 32 || c.Size > 512 || c.Deviation <= 0 {
		return errors.New("--size must be from 32 to 512, and --deviation above 0")
	}
	return nil
}

func (c *fitCommand) Run(line *commandLine) error {
	if c.Liveness {
		return c.fitLiveness(line)
	}
	protocols, studios, err := c.read()
	if err != nil {
		return err
	}
	described, err := c.describe()
	if err != nil {
		return err
	}
	models, err := face.Load(bundle.Installed(), described)
	if err == nil {
		err = labOn(models).Fit(protocols, studios)
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(described)
}

func (c *fitCommand) fitLiveness(line *commandLine) error {
	clips, err := lab.LabelledClips(c.Data, c.Live)
	if err != nil {
		return err
	}
	pictures, err := files.Media(c.Photos...)
	if err != nil || len(pictures) == 0 {
		return cmp.Or(err, errors.New("--liveness needs --photos"))
	}
	l, err := newLab(line)
	if err != nil {
		return err
	}
	attacks := lab.Attacks{Pictures: pictures, Kinds: spoof.AllKinds(), Count: max(c.Count, 1), Seed: 1}
	if c.LeaveOut {
		return l.LeaveOut(clips, slices.DeleteFunc(slices.Clone(clips), func(clip lab.LabelledClip) bool { return slices.Contains(c.Live, clip.Camera) }), attacks, os.Stdout)
	}
	table, err := l.FitLiveness(clips, attacks)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(table)
}

func (c *fitCommand) read() (protocols []*lab.Protocol, studios []string, err error) {
	for _, path := range c.Data {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			studios = append(studios, path)
		} else if protocol, err := lab.ReadProtocol(path); err == nil {
			protocols = append(protocols, protocol)
		} else {
			return nil, nil, err
		}
	}
	if protocols == nil || studios == nil {
		err = errors.New("name at least one protocol and one folder of people")
	}
	return protocols, studios, err
}

// describe returns the bundle to fill.
func (c *fitCommand) describe() (*bundle.Bundle, error) {
	if c.Network == "" {
		return new(*bundle.BuiltIn(bundle.Installed())), nil
	}
	file, err := bundle.FileAt(c.Network)
	input := bundle.Input{Width: c.Size, Height: c.Size, BGR: c.BGR, Mean: c.Mean, Deviation: c.Deviation}
	return &bundle.Bundle{Format: bundle.Format, Name: filepath.Base(c.Network), Network: bundle.Network{File: file, Input: input}}, err
}
