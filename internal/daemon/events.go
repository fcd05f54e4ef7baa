package daemon

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"mien/internal/api"
)

// backlog is how far a subscriber may fall behind before it is dropped.
const backlog = 256

// events logs what happens, and passes it to subscribers without waiting for them.
type events struct {
	mu          sync.Mutex
	subscribers map[chan api.Event]bool // closed by whoever deletes it
	listeners   []func(api.Event)
}

// Events returns what happens from now on. The channel is closed when the
// context ends, or if its reader falls behind.
func (d *Daemon) Events(ctx context.Context) <-chan api.Event {
	e, subscriber := &d.events, make(chan api.Event, backlog)
	subscriber <- api.Event{Time: time.Now(), Kind: api.Watching}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.subscribers == nil {
		e.subscribers = map[chan api.Event]bool{}
	}
	e.subscribers[subscriber] = true
	context.AfterFunc(ctx, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.drop(subscriber)
	})
	return subscriber
}

func (e *events) drop(subscriber chan api.Event) {
	if e.subscribers[subscriber] {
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

// Publish stamps an event with the time, logs it and passes it on.
func (d *Daemon) Publish(event api.Event) {
	e := &d.events
	event.Time = time.Now()
	record(event)
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, listener := range e.listeners {
		listener(event)
	}
	for subscriber := range e.subscribers {
		select {
		case subscriber <- event:
		default:
			e.drop(subscriber)
		}
	}
}

// record writes the audit log. It holds no scores and no pictures.
func record(event api.Event) {
	fields := []any{"event", event.Kind}
	add := func(key, value string) {
		if value != "" {
			fields = append(fields, key, value)
		}
	}
	add("person", event.Person)
	add("by", event.By)
	add("service", event.Service)
	add("camera", event.Camera)
	add("text", event.Text)
	switch event.Kind {
	case api.Decided:
		v := event.Verdict
		add("detail", v.Detail)
		slog.Info("Verdict", append(fields, "result", v.Result, "reason", v.Reason, "frames", v.Frames, "elapsed_ms", v.ElapsedMS, "dry_run", event.DryRun)...)
	case api.Prompted:
	default:
		slog.Info(strings.ToUpper(string(event.Kind[:1]))+string(event.Kind[1:]), fields...)
	case api.Faulted:
		slog.Error("Fault", fields...)
	}
}
