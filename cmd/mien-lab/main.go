// Mien-lab trains, evaluates and times mien.
package main

import (
	"fmt"
	"os"
	"time"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/cli"
	"mien/internal/lab"
)

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	Train trainCommand `cmd:"" help:"Build a background model from folders of people."`
}

func main() {
	command := cli.Parse(new(commandLine), "mien-lab", "Trains, evaluates and times mien, on the daemon's own code.", kong.BindToProvider(newLab))
	if err := command.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "mien-lab:", err)
		os.Exit(1)
	}
}

func newLab() (*lab.Lab, error) {
	models, err := face.Installed()
	if err != nil {
		return nil, err
	}
	return &lab.Lab{
		Vision:   capture.NewVision(models.NewTracker, camera.OpenFile),
		Models:   enroll.Models{Embedder: models.Embedder, Background: background.Default()},
		Progress: progress,
	}, nil
}

// progress draws a bar on a terminal, and elsewhere writes one line.
func progress(task string, steps int) (stepDone func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) || steps == 0 {
		fmt.Fprintf(os.Stderr, "%s (%d steps)\n", task, steps)
		return func() {}
	}
	bar := progressbar.NewOptions(steps, progressbar.OptionSetDescription(task), progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	return func() { _ = bar.Add(1) }
}
