package daemon

import (
	"context"
	"log/slog"
	"time"

	"mien/enroll"
)

// catchUpWithin is enough for the people of a household or a small office.
const catchUpWithin = 15 * time.Second

// Models returns those in force.
func (d *Daemon) Models() enroll.Models {
	return enroll.Models{Recogniser: d.setup.Recogniser, Background: d.Background().Model}
}

// CatchUp rebuilds records that have just arrived from other models, so that their
// people can be identified at once. What takes too long is left to Run.
func (d *Daemon) CatchUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, catchUpWithin)
	defer cancel()
	d.rebuild(ctx, func(e *enroll.Entry) bool { return e.Embedding == nil })
}

func (d *Daemon) keepRebuilding(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.outdated:
			d.rebuild(ctx, func(*enroll.Entry) bool { return true })
		}
	}
}

// rebuild lets the chosen records follow the models, one at a time.
func (d *Daemon) rebuild(ctx context.Context, chosen func(*enroll.Entry) bool) {
	for _, entry := range d.Gallery.Roster().Outdated(d.Models()) {
		if _, failed := d.unbuilt.Load(entry); ctx.Err() == nil && !failed && chosen(entry) {
			d.rebuildOne(entry.Name)
		}
	}
}

func (d *Daemon) rebuildOne(name string) {
	d.rebuilding.Lock()
	defer d.rebuilding.Unlock()
	entry, models := d.Gallery.Roster().Find(name), d.Models()
	if entry == nil || !models.Outdated(entry) {
		return
	}
	if err := d.Gallery.Rebuild(name, models.Background); err != nil {
		d.unbuilt.Store(entry, true)
		slog.Warn("A record cannot be rebuilt and saved", "person", name, "error", err)
	}
}
