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
	"mien/internal/lab"
	"mien/internal/lab/bench"
	"mien/internal/lab/spoof"
	"mien/internal/support/cli"
	"mien/realtime/liveness"
)

type commandLine struct {
	Recogniser string `type:"existingfile" placeholder:"FILE" help:"Use the recogniser of this bundle, which fit has made."`
	cli.Flags

	Train    trainCommand    `cmd:"" help:"Build a background model from folders of people."`
	Eval     evalCommand     `cmd:"" help:"Measure a system's error rates on a protocol."`
	Fit      fitCommand      `cmd:"" help:"Fit the weights of the cues, and the thresholds."`
	Attack   attackCommand   `cmd:"" help:"Simulate attacks with photos, and count those that pass."`
	Liveness livenessCommand `cmd:"" help:"Measure passive liveness on clips of living people and of attacks."`
	Solve    solveCommand    `cmd:"" help:"Run a sparse solver on matrices, and time it."`
	Bench    benchCommand    `cmd:"" help:"Time mien, and its peers if they are named."`
}

func main() {
	command := cli.Parse(new(commandLine), "mien-lab", "Trains, evaluates and times mien, on the daemon's own code.",
		kong.BindToProvider(newLab), kong.Vars{"systems": lab.Systems, "parts": bench.Parts, "kinds": spoof.Kinds})
	if err := command.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "mien-lab:", err)
		os.Exit(1)
	}
}

func newLab(line *commandLine) (*lab.Lab, error) {
	models, err := face.Installed(line.Recogniser)
	if err != nil {
		return nil, err
	}
	return labOn(models), nil
}

func labOn(models *face.Models) *lab.Lab {
	return &lab.Lab{
		Vision:   capture.NewVision(models.NewTracker, camera.OpenFile),
		Models:   enroll.Models{Recogniser: models.Recogniser, Background: background.Default()},
		Liveness: liveness.Checker{Sensor: models.Life, Table: liveness.Shipped()},
		Progress: progress,
	}
}

type modelFlag struct {
	Background string `type:"path" placeholder:"FILE" help:"Use this background model, not the built-in one."`
}

func (f modelFlag) apply(l *lab.Lab) (err error) {
	if f.Background != "" {
		l.Models.Background, err = background.Load(f.Background)
	}
	return err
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
