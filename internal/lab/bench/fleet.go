package bench

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/lab/cluster"
)

const fleetPeople = 10_000

// fleet has a door bring a crowd along, and two more join it.
func (b *Bench) fleet() error {
	if b.NATS == "" {
		return nil
	}
	servers, err := cluster.Start(b.NATS, b.scratch, "")
	if err != nil {
		return err
	}
	defer servers.Stop()
	key := filepath.Join(b.scratch, "site.key")
	state, err := b.crowdOf(b.Clip, fleetPeople)
	if err = errors.Join(err, os.WriteFile(key, []byte(rand.Text() + rand.Text())[:enroll.KeySize], 0o600)); err != nil {
		return err
	}
	config := fmt.Sprintf("[fleet]\nurl = %q\nkey_file = %q\n", servers.URL(), key)
	info, err := os.Stat(recordFile(state, "synthetic0"))
	if err != nil {
		return err
	}
	crowd := fmt.Sprintf("%d synthetic people of %d kB", fleetPeople, info.Size()/1000)
	return b.join(config, nil, []joining{
		{state, "A door brings " + crowd + " to an empty bucket", ""},
		{filepath.Join(b.scratch, "second"), "A new door takes them in", "60 s"},
		{filepath.Join(b.scratch, "third"), "A third door does", "60 s"},
	})
}

type joining struct{ state, work, target string }

func (b *Bench) join(config string, doors []*daemon, next []joining) error {
	if len(next) == 0 {
		return b.revocations(doors)
	}
	began := time.Now()
	return b.withDaemon(next[0].state, config, func(d *daemon) error {
		if err := d.until(func(s api.Status) bool { return s.People == fleetPeople && !s.Fleet.Stale && s.Fleet.Unsent == 0 }); err != nil {
			return err
		}
		b.row(next[0].work, fmt.Sprintf("%.1f s, %.0f MB at most", time.Since(began).Seconds(), d.megabytes("VmHWM")), "", next[0].target)
		return b.join(config, append(doors, d), next[1:])
	})
}

func (b *Bench) revocations(doors []*daemon) error {
	var times []float64
	for i := range 30 {
		name, began := fmt.Sprint("synthetic", i), time.Now()
		if _, err := doors[i%len(doors)].mien("remove", name); err != nil {
			return err
		}
		for slices.ContainsFunc(doors, func(d *daemon) bool { _, err := os.Stat(recordFile(d.state, name)); return err == nil }) {
			if time.Sleep(time.Millisecond); time.Since(began) > time.Minute {
				return errors.New("a revocation did not arrive")
			}
		}
		times = append(times, milliseconds(time.Since(began)))
	}
	b.row("From `mien remove` until the record is gone at all three doors", ms(median(times))+", at worst "+ms(slices.Max(times)), "", "1 s")
	return nil
}
