package fleet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// checkEvery is how often a door asks the cluster how far the bucket has come,
// and how long it waits for the next update when it is behind.
const checkEvery = 5 * time.Second

// errAgain ends a session that should start again at once.
var errAgain = errors.New("the bucket has to be read again")

// A session follows the bucket until anything goes wrong with the cluster.
type session struct {
	*member
	bucket *bucket
	head   head
	// heard is when the last check was answered, or the last update arrived.
	heard time.Time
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
	if err := s.lockdown.exchange(ctx, b); err != nil { // first, since the people may take minutes
		return err
	}
	s.scan()
	if err := s.reread(ctx, b); err != nil {
		return err
	}
	updates, err := b.watch(ctx, s.Seen, s.head.last)
	if err != nil {
		return err
	}
	s.heard = time.Now()
	return s.loop(ctx, link, updates)
}

func (s *session) loop(ctx context.Context, link *link, updates <-chan update) (err error) {
	checks, atStart := time.Tick(min(checkEvery, s.settings.MaxStale.Duration/4)), s.head.last
	for due := true; err == nil; {
		var unsent <-chan time.Time
		if s.note(); due && s.Seen >= atStart && len(s.sendable()) > 0 { // once caught up, or most of it would be known there
			unsent = time.After(10 * time.Millisecond)
		}
		select {
		case first, open := <-updates:
			if !open {
				return errAgain
			}
			err = s.take(ctx, first, updates)
		case <-s.replica.gallery.Changed():
			s.scan()
			due = true
		case <-s.removals.added:
			s.scan()
			due = true
		case <-s.lockdown.given:
			err = s.lockdown.exchange(ctx, s.bucket)
		case <-unsent:
			err = s.send(ctx, s.bucket)
			due = s.storeFault == nil // a full disk is tried again at the next check
		case <-s.fetchedDue:
			s.announceFetched()
		case <-checks:
			if len(updates) == 0 {
				err = s.checkOrWait(ctx)
			}
			s.scan()
			due = true
		case <-link.dropped:
			return errAgain
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return err
}

// take receives an update, and those that wait behind it.
func (s *session) take(ctx context.Context, first update, updates <-chan update) error {
	batch := []update{first}
	for len(batch) < batchSize && len(updates) > 0 {
		batch = append(batch, <-updates)
	}
	if slices.ContainsFunc(batch, func(u update) bool { return u.key == ordersKey }) {
		if err := s.lockdown.exchange(ctx, s.bucket); err != nil {
			return err
		}
	}
	err := s.receive(ctx, s.bucket, batch)
	s.Seen, s.unsaved, s.heard = batch[len(batch)-1].revision, true, time.Now()
	s.flush()
	return err
}

// checkOrWait asks nothing while the door is catching up, since the answer would queue behind the updates.
func (s *session) checkOrWait(ctx context.Context) error {
	switch {
	case s.Seen >= s.head.last:
		return s.check(ctx)
	case time.Since(s.heard) < checkEvery:
		return nil
	}
	last := s.head.last
	if err := s.check(ctx); err != nil {
		return err
	}
	if !s.bucket.endsAt(ctx, s.Seen) {
		return errAgain
	}
	s.Seen, s.unsaved = last, true
	return nil
}

// check finds out whether the bucket is still the same, and how far it has come.
func (s *session) check(ctx context.Context) error {
	h, err := s.bucket.head(ctx)
	switch {
	case err != nil:
		return err
	case h.id != s.Bucket:
		if s.resetTo(h.id); s.head.id != "" {
			return errAgain
		}
	case h.last < s.Seen: // it was restored from a backup, and its revisions will be used again
		return errors.Join(s.bucket.renew(ctx), errAgain)
	}
	s.head, s.heard = h, time.Now()
	return nil
}

// note updates the status.
func (s *session) note() {
	behind, unsent := int(max(s.head.last, s.Seen)-s.Seen), len(s.unsent())
	if s.progress(behind, unsent); behind+unsent == 0 {
		s.storeFault = nil
	}
	if behind == 0 && s.storeFault == nil && s.folderFault == nil && len(s.Illegible) == 0 {
		s.caughtUp(s.head.at)
	}
	if fault := s.diskFault(); fault != nil || behind == 0 {
		s.events.SetFault("fleet", cmp.Or(fault, s.formatFault()))
	}
}
