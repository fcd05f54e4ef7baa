package bench

import (
	"errors"
	"fmt"
	"time"
)

// howdyMS is from start to verdict, as it was measured with Howdy's own compare.py.
const howdyMS = 750

func (b *Bench) attempts() error {
	state, err := b.crowd(99)
	if err != nil {
		return err
	}
	return b.withDaemon(state, func(d *daemon) error {
		if _, err := d.mien("enroll", "owner", "--from", b.Clip); err != nil {
			return err
		}
		defer d.rest()
		return errors.Join(d.matching(), d.passive(), d.memory())
	})
}

// matching times a match alone. No option skips liveness at a camera, so it
// takes the time until a challenge's first prompt, which follows the match.
func (d *daemon) matching() error {
	spent, err := d.typicalOf(func() (float64, error) {
		began, client := time.Now(), d.client("verify", "owner")
		prompts, err := client.StderrPipe()
		if err = errors.Join(err, client.Start()); err != nil {
			return 0, err
		}
		_, err = prompts.Read(make([]byte, 1))
		spent := milliseconds(time.Since(began))
		_, _ = client.Process.Kill(), client.Wait()
		time.Sleep(100 * time.Millisecond) // for the failure to be counted
		_, unlockErr := d.mien("unlock", "owner")
		return spent, errors.Join(err, unlockErr)
	})
	d.row("`mien verify` at a 30 fps camera, from start to match", ms(spent), fmt.Sprintf("%.2fx Howdy's %d ms", spent/howdyMS, howdyMS), "0.4x")
	return err
}

func (d *daemon) passive() error {
	spent, err := d.typical("verify", "owner", "--liveness", "passive")
	d.row("The same to the verdict, with passive liveness", ms(spent), "", "600 ms")
	return err
}

func (d *daemon) memory() error {
	const rounds = 25
	var resident [2]float64
	for i := range 2 * rounds {
		if _, err := d.mien("identify", "--liveness", "passive"); err != nil {
			return err
		}
		resident[i/rounds] = max(resident[i/rounds], d.megabytes("VmRSS"))
	}
	d.row(fmt.Sprintf("Memory with 100 people: the most over %d attempts, then over %[1]d more", rounds),
		fmt.Sprintf("%.0f MB, %.0f MB", resident[0], resident[1]), "", "250 MB, flat")
	return nil
}

func (d *daemon) rest() {
	const settle, span = 5 * time.Second, 10 * time.Second
	time.Sleep(settle)
	before := cpuMS(d.process.Process.Pid)
	time.Sleep(span)
	d.row("CPU of a daemon at rest, over 10 s", ms(cpuMS(d.process.Process.Pid)-before), "", "none")
}
