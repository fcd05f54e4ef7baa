package daemon

import (
	"context"
	"reflect"
	"time"

	"mien/config"
	"mien/enroll"
)

// swap puts the next snapshot in force.
func (d *Daemon) swap(next snapshot) {
	next.superseded = make(chan struct{})
	if last := d.snapshot.Swap(&next); last != nil {
		close(last.superseded)
	}
}

// Follow runs work on a part of the config, until the context ends. When that
// part changes, it ends the work, waits for it, and starts it again.
func Follow[Part any](ctx context.Context, d *Daemon, part func(config.Config) Part, work func(context.Context, Part)) {
	for ctx.Err() == nil {
		s := d.snapshot.Load()
		settings := part(s.config)
		current, cancel := context.WithCancel(ctx)
		go func() {
			defer cancel()
			for ; ctx.Err() == nil && reflect.DeepEqual(part(s.config), settings); s = d.snapshot.Load() {
				select {
				case <-s.superseded:
				case <-ctx.Done():
				}
			}
		}()
		work(current, settings)
		<-current.Done()
	}
}

// An Epoch lasts until the config or the gallery changes.
type Epoch struct {
	config  int
	gallery enroll.Version
}

// Epoch returns the present one.
func (d *Daemon) Epoch() Epoch { return Epoch{d.snapshot.Load().configs, d.gallery.Version()} }

// Pause waits a second before work that has failed is tried again, and reports whether the context is still alive.
func Pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Second):
		return true
	}
}
