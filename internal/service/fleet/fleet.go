// Package fleet shares one gallery and one lockdown among doors, through a NATS JetStream bucket,
// and sends their audit events to a stream. Each door decides from its own files.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/service/events"
	"mien/internal/service/settings"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// fromTheFleet is who has made the changes that arrive from other doors.
const fromTheFleet = "the fleet"

// A Fleet is safe for concurrent use.
type Fleet struct {
	// Log gets the events of the other machines. It is set before Run.
	Log Log

	live       *settings.Live
	events     *events.Bus
	gallery    *enroll.Gallery
	outbox     *outbox
	journal    *journal
	membership *membership
	lockdown   *lockdown
	opened     atomic.Pointer[ledger]
	link       atomic.Pointer[link]

	mu      sync.Mutex
	status  api.FleetStatus
	contact contact
}

// A contact is when the door last knew all that the bucket did.
type contact struct {
	Format int       `json:"format"`
	At     time.Time `json:"at"`
	saved  time.Time
}

// New returns a fleet that is joined once it Runs, whenever the config has one.
func New(live *settings.Live, bus *events.Bus, gallery *enroll.Gallery, doors Doors) *Fleet {
	f := &Fleet{live: live, events: bus, gallery: gallery, outbox: newOutbox(live, bus), contact: contact{Format: format}}
	dir := filepath.Join(live.Config().StateDir, "fleet")
	f.journal, f.membership = openJournal(dir), openMembership(dir, bus)
	f.lockdown = openLockdown(dir, doors, live, bus)
	f.membership.follow(live.Config().Fleet != nil)
	_ = files.ReadJSON(f.contactFile(), format, &f.contact) // without it, the door denies until it has caught up
	if f.isMember() {
		_, _ = f.openLedger() // Run reports the fault
		f.lockdown.resume()
	}
	return f
}

func (f *Fleet) contactFile() string {
	return filepath.Join(f.live.Config().StateDir, "fleet/contact.json")
}

func (f *Fleet) openLedger() (*ledger, error) {
	if f.opened.Load() == nil {
		l, err := openLedger(f.live.Config().StateDir)
		if err != nil {
			return nil, err
		}
		f.opened.CompareAndSwap(nil, l)
	}
	return f.opened.Load(), nil
}

func nodeName(settings *config.Fleet) string {
	host, _ := os.Hostname()
	return cmp.Or(settings.Name, host)
}

// Stale reports whether the door may have missed a revocation for too long.
func (f *Fleet) Stale() bool {
	status := f.Status()
	return status != nil && status.Stale
}

// Status says how far behind the door is, and is nil without a fleet.
// A clock that has been set back makes it stale, and so does a config that has lost its fleet.
func (f *Fleet) Status() *api.FleetStatus {
	settings := f.live.Config().Fleet
	if !f.isMember() {
		return nil
	}
	link := f.link.Load()
	f.mu.Lock()
	defer f.mu.Unlock()
	status, age := f.status, time.Now().Round(0).Sub(f.contact.At) // by the wall clock, which counts a suspend
	status.CaughtUp, status.Stale = f.contact.At, settings == nil || age < 0 || age > settings.MaxStale.Duration || f.opened.Load() == nil
	status.Connected, status.HeldEvents = link != nil && link.up.Load(), int(f.outbox.held.Load())
	return &status
}

func (f *Fleet) caughtUp(at time.Time) {
	f.mu.Lock()
	f.contact.At = at
	due := at.Sub(f.contact.saved).Abs() > time.Minute
	f.mu.Unlock()
	if due {
		f.saveContact()
	}
}

func (f *Fleet) saveContact() {
	f.mu.Lock()
	c := f.contact
	f.contact.saved = c.At
	f.mu.Unlock()
	if !c.saved.Equal(c.At) {
		_ = files.WriteJSON(f.contactFile(), c) // an older one only denies sooner
	}
}

func (f *Fleet) tell(event api.Event) {
	const kept = 20
	if f.events.Publish(event); event.Kind == api.Clashed {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.status.Clashes = slices.Concat(f.status.Clashes[max(len(f.status.Clashes)+1-kept, 0):], []string{event.Person + ": " + event.Text})
	}
}

// Run keeps the door in step until the context ends.
func (f *Fleet) Run(ctx context.Context) {
	var spooler sync.WaitGroup
	defer spooler.Wait()
	spooler.Go(func() { f.outbox.spool(ctx) })
	settings.Follow(ctx, f.live, func(c config.Config) *config.Fleet { return c.Fleet }, func(ctx context.Context, settings *config.Fleet) {
		f.membership.follow(settings != nil)
		defer f.events.SetFault("fleet", nil)
		for settings != nil && ctx.Err() == nil {
			if err := f.serve(ctx, settings); ctx.Err() == nil {
				f.events.SetFault("fleet", err)
				parallel.Pause(ctx)
			}
		}
	})
}

// A member is the fleet under one set of settings.
type member struct {
	*Fleet
	*replica
	settings *config.Fleet
	site     site
}

func (f *Fleet) serve(ctx context.Context, settings *config.Fleet) error {
	l, err := f.openLedger()
	if err != nil {
		return err
	}
	m := &member{Fleet: f, settings: settings, replica: newReplica(f.live.Config().StateDir, l, f.journal, f.gallery, f.tell)}
	m.scan()
	if m.site, err = openSite(settings.KeyFile); err != nil {
		return err
	}
	link, err := connect(settings)
	if err != nil {
		return err
	}
	f.link.Store(link)
	var sender sync.WaitGroup
	sender.Go(func() { f.outbox.deliver(ctx, link) })
	sender.Go(func() { f.gather(ctx, link, nodeName(settings)) })
	m.keepUp(ctx, link)
	m.announceFetched()
	m.flush()
	f.saveContact()
	sender.Wait()
	link.Conn().Close()
	return nil
}

func (m *member) keepUp(ctx context.Context, link *link) {
	for ctx.Err() == nil {
		err := link.down()
		if err == nil {
			err = m.follow(ctx, link)
		}
		if errors.Is(err, errAgain) || ctx.Err() != nil {
			continue
		}
		m.scan()
		m.announceFetched()
		m.events.SetFault("fleet", cmp.Or(m.diskFault(), err))
		m.progress(m.status.Behind, len(m.unsent())) // only this goroutine writes it
		m.saveContact()
		parallel.Pause(ctx)
	}
}

func (m *member) progress(behind, unsent int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status.Behind, m.status.Unsent = behind, unsent
}
