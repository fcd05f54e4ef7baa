package main

import (
	"encoding/json"
	"os"

	"mien/internal/lab"
)

type fitCommand struct {
	Protocol string   `arg:"" help:"A protocol with many people, which is never used for evaluation."`
	Studios  []string `arg:"" name:"studio" help:"Folders of people, each recorded in one room."`
}

func (*fitCommand) Help() string {
	return "It prints the calibration, which is built in from realtime/calibration.json."
}

func (c *fitCommand) Run(l *lab.Lab) error {
	protocol, err := lab.ReadProtocol(c.Protocol)
	if err != nil {
		return err
	}
	calibration, err := l.Fit(protocol, c.Studios)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(calibration)
}
