package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func (b *Bench) train() error {
	if b.Train == "" {
		return nil
	}
	once, err := b.timeTraining(1)
	if err != nil {
		return err
	}
	b.row("`mien-lab train`", fmt.Sprintf("%.0f s", once), "", "180 s")
	tenfold, err := b.timeTraining(10)
	b.row("The same on ten copies of the people", fmt.Sprintf("%.0f s", tenfold), fmt.Sprintf("%.1fx", tenfold/once), "12x")
	return err
}

func (b *Bench) timeTraining(copies int) (seconds float64, err error) {
	command := exec.Command(filepath.Join(b.Programs, "mien-lab"), "train", "--out", filepath.Join(b.scratch, "model"))
	for i := range copies {
		// Under another name, the same folder is other people.
		link := filepath.Join(b.scratch, fmt.Sprint("people", copies, "-", i))
		if err := os.Symlink(b.Train, link); err != nil {
			return 0, err
		}
		command.Args = append(command.Args, link)
	}
	began := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%w: %s", err, output)
	}
	return time.Since(began).Seconds(), nil
}
