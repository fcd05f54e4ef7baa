package bench

import (
	"errors"
	"fmt"
	"os"
	"time"

	"mien/api"
)

// chores are the times of what an administrator does.
type chores struct {
	identify cost

	firstStart, start, enroll, list, reload, remove, megabytes float64
}

func (b *Bench) gallery() error {
	var ten, hundred, large chores
	if err := errors.Join(b.timeChores(10, &ten), b.timeChores(100, &hundred), b.timeChores(b.People, &large)); err != nil {
		return err
	}
	among := fmt.Sprintf("%d synthetic people", b.People)
	againstHundred := func(large, hundred float64) string {
		return fmt.Sprintf("%.2fx the %s among 100", large/hundred, ms(hundred))
	}
	b.row("`mien identify` among "+among, ms(large.identify.wall), againstHundred(large.identify.wall, hundred.identify.wall), "1.2x")
	b.row("The daemon's CPU for that", ms(large.identify.cpu), againstHundred(large.identify.cpu, hundred.identify.cpu), "")
	b.row("Start-up with "+among, ms(large.start), ms(large.firstStart)+" without an index; "+ms(ten.start)+" with 10", "2 s")
	b.row("Peak memory with "+among, fmt.Sprintf("%.0f MB", large.megabytes), "", "500 MB")
	b.row("`mien enroll --from` a picture, with "+among, ms(large.enroll), ms(ten.enroll)+" with 10", "")
	b.row("`mien list`", ms(large.list), ms(ten.list)+" with 10", "")
	b.row("`mien remove`", ms(large.remove), ms(ten.remove)+" with 10", "")
	b.row("From copying a record in until `mien status` counts it", ms(large.reload), ms(ten.reload)+" with 10", "")
	return nil
}

func (b *Bench) timeChores(people int, c *chores) error {
	state, err := b.crowd(people - 1)
	if err != nil {
		return err
	}
	defer os.RemoveAll(state)
	if err = b.withOwner(state, func(d *daemon) error { c.firstStart = d.startup; return nil }); err != nil {
		return err
	}
	return b.withDaemon(state, "", func(d *daemon) error {
		var failures [3]error
		c.start = d.startup
		c.identify, failures[0] = d.typicalCost("identify", "--liveness", "passive")
		c.list, failures[1] = d.typical("list")
		failures[2] = d.timeChanges(people, c)
		c.megabytes = d.megabytes("VmHWM")
		return errors.Join(failures[:]...)
	})
}

func (d *daemon) timeChanges(people int, c *chores) error {
	var enrols, removals, reloads []float64
	for range 5 {
		enrol, err := d.mien("enroll", "guest", "--force", "--from", d.Other)
		if err != nil {
			return err
		}
		sealed, readErr := os.ReadFile(recordFile(d.state, "guest"))
		removal, err := d.mien("remove", "guest")
		began := time.Now()
		if err = errors.Join(readErr, err, os.WriteFile(recordFile(d.state, "guest"), sealed, 0o600),
			d.until(func(s api.Status) bool { return s.People > people })); err != nil {
			return err
		}
		enrols, removals, reloads = append(enrols, enrol), append(removals, removal), append(reloads, milliseconds(time.Since(began)))
		if _, err := d.mien("remove", "guest"); err != nil {
			return err
		}
	}
	c.enroll, c.remove, c.reload = median(enrols), median(removals), median(reloads)
	return nil
}
