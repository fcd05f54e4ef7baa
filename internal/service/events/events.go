// Package events passes on what happens in the daemon: to the audit log, to
// callers who watch, and to its other parts. It also keeps the faults that last.
package events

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

// A Bus never waits for anybody. It is safe for concurrent use, and its zero value is ready.
type Bus struct {
	faults sync.Map // of text, by subject

	mu          sync.Mutex
	subscribers map[chan api.Event]func(api.Event) bool // closed by whoever deletes it
	listeners   []func(api.Event)
	history     []api.Event
}

// Subscribe returns those wanted of the events from now on. The channel is
// closed when the context ends, or if its reader falls behind.
func (b *Bus) Subscribe(ctx context.Context, wanted func(api.Event) bool) <-chan api.Event {
	subscriber := make(chan api.Event, backlog)
	subscriber <- api.Event{Time: time.Now(), Kind: api.Watching}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subscribers == nil {
		b.subscribers = map[chan api.Event]func(api.Event) bool{}
	}
	b.subscribers[subscriber] = wanted
	context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.drop(subscriber)
	})
	return subscriber
}

func (b *Bus) drop(subscriber chan api.Event) {
	if b.subscribers[subscriber] != nil {
		delete(b.subscribers, subscriber)
		close(subscriber)
	}
}

// OnEvent has every event from now on passed to a function, which must be quick and publish none.
func (b *Bus) OnEvent(listener func(api.Event)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.listeners = append(b.listeners, listener)
}

// History returns the last events, without the prompts.
func (b *Bus) History() []api.Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]api.Event{}, b.history...)
}

// Publish stamps an event with the time, logs it and passes it on.
func (b *Bus) Publish(event api.Event) {
	event.Time = time.Now()
	audit(event)
	b.mu.Lock()
	defer b.mu.Unlock()
	if event.Kind != api.Prompted {
		b.history = slices.Delete(append(b.history, event), 0, max(len(b.history)+1-historySize, 0))
	}
	for _, listener := range b.listeners {
		listener(event)
	}
	for subscriber, wanted := range b.subscribers {
		if !wanted(event) {
			continue
		}
		select {
		case subscriber <- event:
		default:
			b.drop(subscriber)
		}
	}
}
