// Package bench times mien, through the programs that users run wherever it
// can, and its peers in the same run.
package bench

import (
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"mien/capture"
	"mien/config"
	"mien/internal/lab"
)

// A Bench says what is timed, and against whom.
type Bench struct {
	Lab        *lab.Lab
	OpenCamera func(config.Camera) (capture.Source, error)
	// Programs is the folder of miend, mien and mien-lab.
	Programs string
	// Clip shows one face at 640x480 and 30 frames a second. Other shows another face.
	Clip, Other string
	// Peers is the folder of the baselines, which Python runs. Without it there are no ratios.
	Peers, Python string
	// Train is a folder of people. Without it, training is not timed.
	Train string
	// NATS is the program nats-server. Without it, the fleet is not timed.
	NATS string
	Seed int
	// People is the size of the large gallery.
	People int
	Out    io.Writer

	scratch string
	// baselineMS is the face baseline's CPU for a frame of Clip, once that is known.
	baselineMS float64
}

// Parts are what Run can time.
const Parts = "solvers,frames,attempts,talkers,gallery,import,fleet,train"

// Run prints a row for each figure of the given parts.
func (b *Bench) Run(parts []string) (err error) {
	if b.scratch, err = os.MkdirTemp("", "mien-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	fmt.Fprintln(b.Out, "| Work | mien | Against | Target |\n|---|---|---|---|")
	run := map[string]func() error{
		"solvers": b.solvers, "frames": b.frames, "attempts": b.attempts, "talkers": b.talkers,
		"gallery": b.gallery, "import": b.imports, "fleet": b.fleet, "train": b.train,
	}
	for _, part := range parts {
		if err := run[part](); err != nil {
			return fmt.Errorf("%s: %w", part, err)
		}
	}
	return nil
}

func (b *Bench) row(work, figure, against, target string) {
	fmt.Fprintf(b.Out, "| %s | %s | %s | %s |\n", work, figure, against, target)
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func ms(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f ms", value)
	}
	return fmt.Sprintf("%.3g ms", value)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// medianOf repeats a measurement.
func medianOf(runs int, measure func() (float64, error)) (float64, error) {
	values := make([]float64, runs)
	for i := range values {
		var err error
		if values[i], err = measure(); err != nil {
			return 0, err
		}
	}
	return median(values), nil
}

// cpuMS reads a process's CPU time, over all its threads.
func cpuMS(pid int) float64 {
	const wholeProcess = 2 // CPUCLOCK_SCHED, as clock_getcpuclockid encodes it
	var now unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|wholeProcess), &now)
	return milliseconds(time.Duration(now.Nano()))
}
