package bench

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"time"

	"mien/internal/support/files"
)

func (b *Bench) attempts() error {
	state, err := b.crowd(99)
	if err != nil {
		return err
	}
	return b.withOwner(state, func(d *daemon) error {
		defer d.rest()
		return errors.Join(d.matching(), d.passive(), d.memory())
	})
}

// withOwner runs a daemon that has enrolled a face at its camera, and so knows the camera's usual texture.
func (b *Bench) withOwner(state string, work func(*daemon) error, enrolOptions ...string) error {
	return b.withDaemon(state, "", func(d *daemon) error {
		if _, err := d.mien(append([]string{"enroll", "owner"}, enrolOptions...)...); err != nil {
			return err
		}
		return work(d)
	})
}

// talkers times one passive attempt on each training video. Enrolled from the
// file, they have no usual texture to go by, so the time is mostly their own until they move.
func (b *Bench) talkers() error {
	if b.Train == "" {
		return nil
	}
	clips, err := files.Media(b.Train)
	var times []float64
	for _, clip := range slices.DeleteFunc(clips, func(path string) bool { return filepath.Ext(path) != ".mp4" }) {
		other := *b
		other.Clip = clip
		err = errors.Join(err, other.withOwner(filepath.Join(b.scratch, fmt.Sprint("talker", len(times))), func(d *daemon) error {
			spent, refusal := d.mien("verify", "owner", "--liveness", "passive")
			if refusal != nil {
				spent = math.Inf(1)
			}
			times = append(times, spent)
			return nil
		}, "--from", clip))
	}
	if len(times) > 0 {
		b.row(fmt.Sprintf("To a passive grant that needs a movement, on each of %d training videos from its start", len(times)), ms(median(times)), "", "")
	}
	return err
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
	d.row("`mien verify` at a 30 fps camera, from the start of the client to the match", ms(spent), "", "")
	return err
}

// passive times a grant by a clear texture.
func (d *daemon) passive() error {
	const comparedFrames = 300 * frameRate / 1000
	spent, err := d.typicalCost("verify", "owner", "--liveness", "passive")
	if err != nil {
		return err
	}
	d.row("The same to a passive grant, with a clear texture", ms(spent.wall), "", "")
	against, err := d.againstBaseline(spent.cpu, comparedFrames)
	d.row("The daemon's CPU for that grant, opening and decoding included", ms(spent.cpu), against, "0.5x")
	return err
}

func (d *daemon) memory() error {
	const rounds = 25
	var resident [2]float64
	for i := range 2 * rounds {
		if err := d.untilIdle(); err != nil {
			return err
		}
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
	before := d.cpuMS()
	time.Sleep(span)
	d.row("CPU of a daemon at rest, over 10 s", ms(d.cpuMS()-before), "", "none")
}
