package fleet

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// checkEvery is how often a door asks the cluster how far the bucket has come.
const checkEvery = 5 * time.Second

// errAgain ends a session that should start again at once.
var errAgain = errors.New("the bucket has to be read again")

// A session follows the bucket until anything goes wrong.
type session struct {
	*member
	bucket *bucket
	// At the time asked, the bucket's last revision was last.
	asked time.Time
	last  uint64
	// stuck is true from a check that found the door behind, until an update arrives.
	stuck bool
}

func (m *member) follow(ctx context.Context, link *link) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	select {
	case <-link.dropped:
	default:
	}
	b, err := openBucket(ctx, link, m.site)
	if err != nil {
		return err
	}
	s := &session{member: m, bucket: b}
	if err := s.check(ctx); err != nil {
		return err
	}
	watcher, err := b.values.WatchAll(ctx, jetstream.ResumeFromRevision(s.Seen+1))
	if err != nil {
		return err
	}
	defer func() {
		go func() { // its goroutine ends only once it has delivered
			for range watcher.Updates() {
			}
		}()
	}()
	return s.loop(ctx, link, watcher.Updates())
}

func (s *session) loop(ctx context.Context, link *link, updates <-chan jetstream.KeyValueEntry) (err error) {
	checks, atStart := time.Tick(min(checkEvery, s.settings.MaxStale.Duration/4)), s.last
	for err = s.scan(); err == nil; {
		var unsent <-chan time.Time
		waiting := len(s.unsent())
		if s.note(waiting); s.Seen >= atStart && waiting > 0 { // once caught up, or most of it would be known there
			unsent = time.After(10 * time.Millisecond)
		}
		select {
		case entry, open := <-updates:
			if !open {
				return errAgain
			}
			err = s.take(ctx, entry, updates, atStart)
		case <-s.replica.gallery.Changed():
			if err = s.scan(); err == nil && s.Seen >= atStart {
				err = s.send(ctx, s.bucket)
			}
		case <-unsent:
			err = s.send(ctx, s.bucket)
		case <-checks:
			if len(updates) == 0 {
				err = errors.Join(s.check(ctx), s.save())
			}
		case <-link.dropped:
			return errAgain
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

// take receives an update, and those that wait behind it. A nil one ends what was there at the start.
func (s *session) take(ctx context.Context, entry jetstream.KeyValueEntry, updates <-chan jetstream.KeyValueEntry, atStart uint64) (err error) {
	var entries []jetstream.KeyValueEntry
	for ; entry != nil; entry = <-updates {
		if entries = append(entries, entry); len(entries) == batchSize || len(updates) == 0 {
			break
		}
	}
	if s.stuck = false; len(entries) > 0 {
		err = s.receive(ctx, s.bucket, entries)
	} else {
		s.Seen = max(s.Seen, atStart) // the last revisions may have been purged
	}
	return err
}

// check finds out whether the bucket is still the same, and whether its updates arrive.
func (s *session) check(ctx context.Context) error {
	asked, first := time.Now(), s.asked.IsZero()
	id, last, err := s.bucket.head(ctx)
	switch {
	case err != nil:
		return err
	case id != s.Bucket:
		if s.resetTo(id); !first {
			return errAgain
		}
	case last < s.Seen: // it was restored from a backup, and its revisions will be used again
		return errors.Join(s.bucket.renew(ctx), errAgain)
	case s.stuck:
		return errAgain
	}
	s.asked, s.last, s.stuck = asked, last, s.Seen < last
	return nil
}

func (s *session) note(unsent int) {
	s.progress(int(max(s.last, s.Seen)-s.Seen), unsent)
	if s.Seen >= s.last && unsent == 0 {
		s.lagging = false
		s.events.SetFault("fleet", nil)
	}
	if s.Seen >= s.last && !s.lagging {
		s.caughtUp(s.asked)
	}
}
