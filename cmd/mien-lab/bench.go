package main

import (
	"cmp"
	"os"
	"path/filepath"

	"mien/capture/camera"
	"mien/internal/lab"
	"mien/internal/lab/bench"
)

type benchCommand struct {
	Only   []string `default:"${parts}" enum:"${parts}" placeholder:"PART" help:"Which of ${parts} to time (default: all)."`
	Clip   string   `type:"existingfile" placeholder:"FILE" help:"One face at 640x480 and 30 frames a second (default: the sample that make unpacks)."`
	Other  string   `type:"existingfile" placeholder:"FILE" help:"A picture of somebody else (default: likewise)."`
	Peers  string   `type:"existingdir" placeholder:"DIR" help:"The folder of modern_baseline.py and solver_baseline.py."`
	Python string   `default:"python3" help:"What runs them."`
	Train  string   `type:"existingdir" placeholder:"DIR" help:"People to time training on."`
	NATS   string   `name:"nats" type:"existingfile" placeholder:"FILE" help:"The program nats-server, to time a fleet on."`
	Seed   int      `default:"101" help:"For the baseline's solver problems."`
	People int      `default:"50000" help:"The size of the large, synthetic gallery."`
}

func (c *benchCommand) Run(l *lab.Lab) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	programs := filepath.Dir(program)
	b := bench.Bench{
		Lab: l, OpenCamera: camera.Open, Programs: programs, Out: os.Stdout,
		Clip:  cmp.Or(c.Clip, filepath.Join(programs, "../samples/vga.mp4")),
		Other: cmp.Or(c.Other, filepath.Join(programs, "../samples/astronaut.png")),
		Peers: c.Peers, Python: c.Python, Train: c.Train, NATS: c.NATS, Seed: c.Seed, People: max(c.People, 2),
	}
	return b.Run(c.Only)
}
