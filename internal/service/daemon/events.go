package daemon

import (
	"context"
	"slices"
	"sync"
	"time"

	"mien/api"
)

const (
	// backlog is how far a subscriber may fall behind before it is dropped.
	backlog     = 256
	historySize = 100
)

// events passes on what happens, without waiting for anybody.
type events struct {
	mu          sync.Mutex
	subscribers map[chan api.Event]func(api.Event) bool // closed by whoever deletes it
	listeners   []func(api.Event)
	history     []api.Event
}

// Events returns those wanted of what happens from now on. The channel is
// closed when the context ends, or if its reader falls behind.
func (d *Daemon) Events(ctx context.Context, wanted func(api.Event) bool) <-chan api.Event {
	e, subscriber := &d.events, make(chan api.Event, backlog)
	subscriber <- api.Event{Time: time.Now(), Kind: api.Watching}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.subscribers == nil {
		e.subscribers = map[chan api.Event]func(api.Event) bool{}
	}
	e.subscribers[subscriber] = wanted
	context.AfterFunc(ctx, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.drop(subscriber)
	})
	return subscriber
}

func (e *events) drop(subscriber chan api.Event) {
	if e.subscribers[subscriber] != nil {
		delete(e.subscribers, subscriber)
		close(subscriber)
	}
}

// OnEvent has every event from now on passed to a function, which must be quick and publish none.
func (d *Daemon) OnEvent(listener func(api.Event)) {
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	d.events.listeners = append(d.events.listeners, listener)
}

// History returns the last events, without the prompts.
func (d *Daemon) History() []api.Event {
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	return append([]api.Event{}, d.events.history...)
}

// Publish stamps an event with the time, logs it and passes it on.
func (d *Daemon) Publish(event api.Event) {
	event.Time = time.Now()
	audit(event)
	e := &d.events
	e.mu.Lock()
	defer e.mu.Unlock()
	if event.Kind != api.Prompted {
		e.history = slices.Delete(append(e.history, event), 0, max(len(e.history)+1-historySize, 0))
	}
	for _, listener := range e.listeners {
		listener(event)
	}
	for subscriber, wanted := range e.subscribers {
		if !wanted(event) {
			continue
		}
		select {
		case subscriber <- event:
		default:
			e.drop(subscriber)
		}
	}
}
