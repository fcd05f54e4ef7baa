package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"mien/api"
	"mien/internal/service/events"
	"mien/internal/service/settings"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

const (
	streamName, auditSubject = "mien-audit", "mien.audit"
	auditRetention           = 90 * 24 * time.Hour
	maxHeld                  = 100_000
)

// An outbox keeps each audit event in a file until the stream has it.
type outbox struct {
	live   *settings.Live
	events *events.Bus
	dir    string
	held   atomic.Int64
	// Each holds one, and is never closed.
	queued, stored chan struct{}

	mu    sync.Mutex
	queue []entry
}

// An entry is an event as the stream has it.
type entry struct {
	Format int    `json:"format"`
	Node   string `json:"node"`
	api.Event
}

func newOutbox(live *settings.Live, bus *events.Bus) *outbox {
	o := &outbox{live: live, events: bus, dir: filepath.Join(live.Config().StateDir, "fleet/outbox"), queued: make(chan struct{}, 1), stored: make(chan struct{}, 1)}
	o.held.Store(int64(len(o.names())))
	bus.OnEvent(o.add)
	return o
}

func (o *outbox) names() []string {
	names, _ := fs.Glob(os.DirFS(o.dir), "[0-9]*.json") // the oldest first
	return names
}

func (o *outbox) add(event api.Event) {
	settings := o.live.Config().Fleet
	if settings == nil || event.Kind == api.Prompted || event.By == fromTheFleet {
		return
	}
	if event.Verdict != nil {
		event.Verdict = new(*event.Verdict)
		event.Verdict.Scores = nil
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.queue = append(o.queue, entry{format, nodeName(settings), event})
	o.held.Add(1)
	parallel.Wake(o.queued)
}

// spool keeps the disk out of a verdict's way.
func (o *outbox) spool(ctx context.Context) {
	for stopping := false; !stopping; {
		select {
		case <-o.queued:
		case <-ctx.Done():
			stopping = true
		}
		o.mu.Lock()
		queue := o.queue
		o.queue = nil
		o.mu.Unlock()
		for _, e := range queue {
			err := o.store(e)
			if err != nil {
				o.held.Add(-1)
				err = fmt.Errorf("events reach only this door's log: %w", err)
			}
			o.events.SetFault("fleet outbox", err)
			parallel.Wake(o.stored)
		}
	}
}

func (o *outbox) store(e entry) error {
	if o.held.Load() > maxHeld {
		return fmt.Errorf("%d are held already", maxHeld)
	}
	err := os.MkdirAll(o.dir, 0o700)
	if err == nil {
		err = files.WriteJSON(filepath.Join(o.dir, fmt.Sprintf("%020d-%s.json", e.Time.UnixNano(), rand.Text())), e)
	}
	// Without the file's name, or each fault would be a new event to store.
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno
	}
	return err
}

func (o *outbox) deliver(ctx context.Context, link *link) {
	defer o.events.SetFault("fleet audit", nil)
	for ctx.Err() == nil {
		if link.down() != nil {
			parallel.Pause(ctx)
		} else if err := o.send(ctx, link); err != nil && ctx.Err() == nil {
			o.events.SetFault("fleet audit", err)
			parallel.Pause(ctx)
		} else {
			o.events.SetFault("fleet audit", nil)
			select {
			case <-o.stored:
			case <-ctx.Done():
			}
		}
	}
}

// send keeps removals for last, since they erase their people from the stream, which it reads once for all of them.
func (o *outbox) send(ctx context.Context, link *link) error {
	var removals []entry
	var names []string
	for _, name := range o.names() {
		var e entry
		if err := files.ReadJSON(filepath.Join(o.dir, name), format, &e); err != nil {
			return err
		} else if e.Kind == api.Removed {
			removals, names = append(removals, e), append(names, name)
		} else if err := o.handOver(ctx, link, name, e); err != nil {
			return err
		}
	}
	if removals == nil {
		return nil
	}
	err := link.erase(ctx, removals)
	for i := 0; i < len(removals) && err == nil; i++ {
		removals[i].Person, removals[i].Erased = "", true
		err = o.handOver(ctx, link, names[i], removals[i])
	}
	return err
}

func (o *outbox) handOver(ctx context.Context, link *link, name string, e entry) error {
	event, err := json.Marshal(e)
	if err == nil {
		err = link.record(ctx, name, event)
	}
	if err == nil {
		err = os.Remove(filepath.Join(o.dir, name))
	}
	if err == nil {
		o.held.Add(-1)
	}
	return err
}

// record gives the stream an event. By its id, the stream drops one that is sent again after a lost answer.
func (l *link) record(ctx context.Context, id string, event []byte) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := l.Publish(ctx, auditSubject, event, jetstream.WithMsgID(id), jetstream.WithRetryAttempts(0))
	if !errors.Is(err, jetstream.ErrNoStreamResponse) {
		return err
	}
	_, err = l.CreateStream(ctx, jetstream.StreamConfig{
		Name: streamName, Subjects: []string{auditSubject}, Replicas: l.replicas(), MaxAge: auditRetention, Duplicates: time.Hour,
	})
	if err == nil {
		_, err = l.Publish(ctx, auditSubject, event, jetstream.WithMsgID(id))
	}
	return err
}
