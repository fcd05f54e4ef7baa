package fleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"mien/api"
	"mien/config"
	"mien/internal/service/events"
	"mien/internal/service/settings"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

const (
	lockdownFault = "fleet lockdown"
	// sharePatience is how long a command waits for a cluster that seems to be there.
	sharePatience = 10 * time.Second
)

var (
	errUnsent = errors.New("the last lockdown or release of all doors holds at this machine, but has not reached the fleet; it is sent as soon as the cluster answers")
	errLater  = errors.New("this mien cannot read the fleet's lockdown, so its doors stay locked down: upgrade it")
)

// A Lockdown is the last lockdown or release of all this machine's doors.
type Lockdown struct {
	On   bool
	Time time.Time
	By   string
}

// Doors are those of this machine.
type Doors interface {
	Site() Lockdown
	// SetSite does nothing unless it is given a later one.
	SetSite(Lockdown) error
}

// A lockdown keeps this machine's doors alike with the fleet's orders. It is safe for concurrent use.
type lockdown struct {
	doors  Doors
	live   *settings.Live
	events *events.Bus
	file   string
	given  chan struct{} // holds one, and is never closed

	mu sync.Mutex
	lockdownState
	sent      chan struct{} // closed and replaced whenever the bucket has all the orders
	saveFault error
}

type lockdownState struct {
	Format int    `json:"format"`
	Orders orders `json:"orders"`
	// Counted is the time of the doors' last command that the orders account for.
	Counted time.Time `json:"counted"`
	Unsent  bool      `json:"unsent"`
	// Illegible is true while the bucket's orders are of a later format.
	Illegible bool `json:"illegible"`
}

func openLockdown(dir string, doors Doors, live *settings.Live, bus *events.Bus) *lockdown {
	l := &lockdown{doors: doors, live: live, events: bus, file: filepath.Join(dir, "lockdown.json"), given: make(chan struct{}, 1), sent: make(chan struct{})}
	if files.ReadJSON(l.file, format, &l.lockdownState) != nil {
		// The doors' lockdown then counts as a new one, and their release lifts nothing.
		l.lockdownState = lockdownState{Format: format}
	}
	return l
}

// resume makes up for a stop between a command and its counting.
func (l *lockdown) resume() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.settle(orders{}, !l.Illegible)
	_ = l.report() // as a fault
}

// settle counts a command that was given here, merges the bucket's orders, and has the doors obey. It needs the lock.
func (l *lockdown) settle(theirs orders, legible bool) {
	was := l.lockdownState
	now := time.Now() // before the doors are asked, so that a command which is given meanwhile is later
	site := l.doors.Site()
	by := site.By + " at " + nodeName(cmp.Or(l.live.Config().Fleet, new(config.Fleet)))
	switch {
	case site.On && !site.Time.Equal(l.Counted):
		l.Orders = l.Orders.withLockdown(rand.Text(), by)
	case site.Time.After(l.Counted): // an earlier release is one that the doors failed to save over
		l.Orders = l.Orders.withRelease(by)
	}
	l.Unsent = l.Unsent || !l.Orders.same(was.Orders)
	l.Orders, l.Illegible, l.Counted = l.Orders.merged(theirs), !legible, site.Time
	var fault error
	if on := len(l.Orders.InForce) > 0 || l.Illegible; on != site.On {
		if l.Counted = now.Round(0); !l.Counted.After(site.Time) {
			l.Counted = site.Time.Add(1)
		}
		fault = l.doors.SetSite(Lockdown{on, l.Counted, cmp.Or(l.Orders.by(), fromTheFleet)})
	}
	if l.saveFault != nil || !l.Orders.same(was.Orders) || !l.Counted.Equal(was.Counted) || l.Illegible != was.Illegible {
		l.saveFault = cmp.Or(fault, files.WriteJSON(l.file, l.lockdownState))
	}
}

// report sets the fault, and returns it. It needs the lock.
func (l *lockdown) report() (fault error) {
	switch {
	case l.Illegible:
		fault = errLater
	case l.Unsent:
		fault = errUnsent
	case l.saveFault != nil:
		fault = fmt.Errorf("it holds, but cannot be stored: %w", l.saveFault)
	}
	l.events.SetFault(lockdownFault, fault)
	return fault
}

// exchange takes the bucket's orders, and gives it those that it lacks.
func (l *lockdown) exchange(ctx context.Context, b *bucket) error {
	for {
		u, err := b.get(ctx, ordersKey)
		if err != nil {
			return err
		}
		ours, agreed := l.compare(b.openOrders(u.value))
		if agreed {
			return nil
		}
		if _, err := b.put(ctx, ordersKey, ours, u.revision); err != nil { // the next round shows whether another door was quicker
			return err
		}
	}
}

// compare reports whether there is nothing to send. Orders of a later format are never replaced.
func (l *lockdown) compare(theirs orders, legible bool) (ours orders, agreed bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.settle(theirs, legible); legible && !l.Orders.same(theirs) {
		return l.Orders, false
	}
	if legible && l.Unsent {
		l.Unsent = false
		l.saveFault = cmp.Or(l.saveFault, files.WriteJSON(l.file, l.lockdownState))
	}
	_ = l.report() // as a fault
	close(l.sent)
	l.sent = make(chan struct{})
	return l.Orders, true
}

// ShareLockdown sends the fleet the lockdown or release that this machine's doors have just been given,
// and waits until the bucket has it. After an error it is sent later. Without a fleet it does nothing.
func (f *Fleet) ShareLockdown(ctx context.Context) error {
	if !f.isMember() {
		return nil
	}
	l := f.lockdown
	l.mu.Lock()
	l.settle(orders{}, !l.Illegible)
	sent := l.sent
	l.mu.Unlock()
	parallel.Wake(l.given)
	answered := false
	if link := f.link.Load(); link != nil && link.up.Load() {
		select {
		case <-sent:
			answered = true
		case <-ctx.Done():
		case <-time.After(sharePatience):
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	fault := l.report()
	if fault == nil && !answered { // a release that had nothing to lift here says nothing of the other doors
		fault = errUnsent
	}
	if fault != nil {
		return &api.Error{Message: fault.Error(), Status: http.StatusServiceUnavailable}
	}
	return nil
}
