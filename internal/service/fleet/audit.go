package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

const (
	auditBatch = 500
	// maxEntryBytes is far more than an event has.
	maxEntryBytes = 16 << 10
)

// A Log keeps events. After a Flush without error, it has all that were added.
type Log interface {
	Add(api.Event)
	Flush() error
}

// A bookmark is how far a door has read the stream that was made at a time.
type bookmark struct {
	Format   int       `json:"format"`
	Stream   time.Time `json:"stream"`
	Sequence uint64    `json:"sequence"`
}

// gather copies the other machines' events into the log, until the context ends.
func (f *Fleet) gather(ctx context.Context, link *link, node string) {
	defer f.events.SetFault("fleet log", nil)
	path := filepath.Join(f.live.Config().StateDir, "fleet/log.json")
	var mark bookmark
	_ = files.ReadJSON(path, format, &mark) // without it, everything is read again
	for parallel.Pause(ctx) {
		// An event gets its person from the gallery, so that comes first.
		if status := f.Status(); status == nil || !status.UpToDate() {
			continue
		}
		err := f.gatherFrom(ctx, link, node, &mark, path)
		if ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded) { // which the bucket's own fault covers
			f.events.SetFault("fleet log", err)
		}
	}
}

func (f *Fleet) gatherFrom(ctx context.Context, link *link, node string, mark *bookmark, path string) error {
	stream, err := link.audit(ctx)
	if stream == nil {
		return err
	}
	if made := stream.CachedInfo().Created; !made.Equal(mark.Stream) {
		*mark = bookmark{Format: format, Stream: made}
	}
	return read(ctx, stream, mark.Sequence, func(batch map[uint64]entry, last uint64) error {
		for _, e := range batch {
			if e.Event.Node = cmp.Or(e.Node, "?"); e.Node != node {
				f.Log.Add(e.Event)
			}
		}
		if err := f.Log.Flush(); err != nil {
			return err
		}
		mark.Sequence = last
		return files.WriteJSON(path, mark)
	})
}

// audit returns nil if there is no stream yet.
func (l *link) audit(ctx context.Context) (jetstream.Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	stream, err := l.Stream(ctx, streamName)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return stream, nil
}

// read passes on, by their sequence numbers, the entries after one and up to the stream's last as it was looked up.
// It asks for each by itself, which needs no consumer on the server.
func read(ctx context.Context, stream jetstream.Stream, after uint64, handle func(batch map[uint64]entry, last uint64) error) error {
	state := stream.CachedInfo().State
	for first := max(after+1, state.FirstSeq); first <= state.LastSeq; first += auditBatch {
		batch, last := map[uint64]entry{}, min(first+auditBatch-1, state.LastSeq)
		for sequence := first; sequence <= last; sequence++ {
			limited, cancel := context.WithTimeout(ctx, patience)
			message, err := stream.GetMsg(limited, sequence)
			cancel()
			var e entry
			if err != nil && !errors.Is(err, jetstream.ErrMsgNotFound) {
				return err
			} else if err == nil && len(message.Data) <= maxEntryBytes && json.Unmarshal(message.Data, &e) == nil && e.Format == format && e.Kind != "" {
				batch[sequence] = e
			}
		}
		if err := handle(batch, last); err != nil {
			return err
		}
	}
	return nil
}

// names reports whether an entry is about a person, or about their file, alone or among others.
func (e entry) names(person string) bool {
	return e.Person == person || strings.Contains(e.Text, "/"+enroll.PeopleDir+"/"+person+".mien") ||
		e.Kind == api.Fetched && e.Person == "" && strings.Contains(e.Text, person)
}

// erase deletes the entries that name the people of some removals, and are no later than those.
func (l *link) erase(ctx context.Context, removals []entry) error {
	stream, err := l.audit(ctx)
	if stream == nil {
		return err
	}
	return read(ctx, stream, 0, func(batch map[uint64]entry, _ uint64) error {
		for sequence, e := range batch {
			if !slices.ContainsFunc(removals, func(removal entry) bool { return e.names(removal.Person) && !e.Time.After(removal.Time) }) {
				continue
			}
			if err := stream.DeleteMsg(ctx, sequence); err != nil {
				return fmt.Errorf("a removed person's name is still in the stream: %w", err)
			}
		}
		return nil
	})
}
