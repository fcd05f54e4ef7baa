package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// batchSize is how many people share one save of the ledger and the index.
const batchSize = 128

// A replica keeps the gallery and the bucket alike. One goroutine uses it.
type replica struct {
	*ledger
	gallery *enroll.Gallery
	publish func(api.Event)
	// scanned is the roster that the ledger has been compared with.
	scanned enroll.Roster
	scanAll bool // no record has been compared with the ledger yet
	// lagging is true from a change that could not be stored, until the next time that all agree.
	lagging bool
}

// scan notes what has changed at this door, and removes what has been put back after its revocation.
func (r *replica) scan() error {
	isNew, err := r.checkFolder()
	if err != nil {
		return err
	}
	roster, names := r.gallery.Roster(), []string(nil)
	r.scanAll = r.scanAll || isNew
	for _, entry := range roster {
		if r.scanAll || entry != r.scanned.Find(entry.Name) {
			if a := r.People[entry.Name]; a == nil || a.ID != entry.ID || a.Mark != mark(entry.Details) || r.isRevoked(entry.Name, entry.ID) {
				names = append(names, entry.Name)
			}
		}
	}
	for name, a := range r.People {
		if a.ID != "" && roster.Find(name) == nil {
			names = append(names, name)
		}
	}
	for batch := range slices.Chunk(names, batchSize) {
		var unheard []remote
		for _, name := range batch {
			unheard = append(unheard, remote{person: person{Name: name}})
		}
		_, fault := r.apply(unheard)
		err = errors.Join(err, fault)
	}
	if err == nil {
		r.scanned, r.scanAll = roster, false
	}
	return errors.Join(err, r.save())
}

// A step is one person on the way to agreement.
type step struct {
	merger
	theirs remote
	file   *enroll.Record // as it was
	stamp  files.Stamp
	fault  error // of reading it
}

// apply brings the files up to date with what the bucket says. It returns the steps that it has taken.
func (r *replica) apply(remotes []remote) (taken []*step, err error) {
	steps := parallel.Map(remotes, func(_ int, theirs remote) *step {
		s := &step{theirs: theirs}
		s.file, s.stamp, s.fault = r.gallery.Record(theirs.Name)
		return s
	})
	var swaps []enroll.Swap
	var swapped []*step
	for _, s := range steps {
		switch change, fault := r.plan(s); {
		case fault != nil:
			err = errors.Join(err, fault)
		case change:
			swaps, swapped = append(swaps, enroll.Swap{Name: s.Name, Record: s.Record, Was: s.stamp}), append(swapped, s)
		default:
			taken = append(taken, s)
		}
	}
	for i, fault := range r.gallery.Swap(swaps) {
		if fault == nil {
			r.setLocal(swaps[i].Name, detailsOf(swaps[i].Record))
			r.announce(swapped[i], len(swaps))
			taken = append(taken, swapped[i])
		} else if !errors.Is(fault, files.ErrChanged) { // which the next round takes in
			err = errors.Join(err, fault)
		}
	}
	r.lagging = r.lagging || err != nil
	return taken, err
}

func detailsOf(record *enroll.Record) enroll.Details {
	if record == nil {
		return enroll.Details{}
	}
	return record.Details
}

// plan merges, and reports whether the file has to change. Revocations hold from here on.
func (r *replica) plan(s *step) (change bool, err error) {
	name := s.theirs.Name
	r.of(name).Agreed, r.unsaved = 0, true
	unreadable := s.fault != nil && !errors.Is(s.fault, enroll.ErrNotEnrolled)
	if !unreadable {
		if err := r.noteLocalChange(name, detailsOf(s.file)); err != nil {
			return false, err
		}
	}
	s.merger = merge(person{name, r.of(name).Revoked, s.file}, s.theirs.person)
	r.addTombstones(name, s.Revoked)
	if unreadable {
		// A damaged file is no revocation. The bucket's copy mends it, but one under another key is left alone.
		return r.isRevoked(name, r.of(name).ID) || s.Record != nil && !errors.Is(s.fault, enroll.ErrOtherKey), nil
	}
	if s.displaced != nil {
		aside := strings.ToValidUTF8(name[:min(len(name), 100)], "") + " (" + s.displaced.ID[:min(len(s.displaced.ID), 6)] + ")"
		if err := r.gallery.Swap([]enroll.Swap{{Name: aside, Record: s.displaced}})[0]; err != nil && !errors.Is(err, files.ErrChanged) {
			return false, err
		}
		s.clash = fmt.Sprintf("two doors enrolled different faces under this name, and this door's is now %q", aside)
	}
	if s.clash != "" {
		r.publish(api.Event{Kind: api.Clashed, Person: name, Text: s.clash})
	}
	return !s.Record.Same(s.file), nil
}

// announce logs every removal, but not each arrival of a crowd, which would flood the journal.
func (r *replica) announce(s *step, among int) {
	const crowd = 16
	event := api.Event{Kind: api.Removed, Person: s.Name, By: fromTheFleet}
	if s.Record != nil {
		event.Kind = map[bool]api.EventKind{true: api.Enrolled, false: api.Amended}[s.file == nil]
	}
	if s.Record == nil || among < crowd {
		r.publish(event)
	}
}

// reconcile settles some people, and gives the bucket what it lacks of them.
func (r *replica) reconcile(ctx context.Context, b *bucket, remotes []remote) error {
	taken, err := r.apply(remotes)
	var news []*step
	for _, s := range taken {
		switch {
		case !s.same(s.theirs.person):
			news = append(news, s)
		case s.theirs.revision == 0: // nothing to say, on either side
			delete(r.People, s.Name)
		default:
			r.of(s.Name).Agreed = s.theirs.revision
		}
	}
	if len(news) == 0 {
		return err
	}
	// Or a record could get out that is not missed when it is deleted. A revocation goes out even from a full disk.
	if fault := r.save(); fault != nil {
		err, news = errors.Join(err, fault), slices.DeleteFunc(news, func(s *step) bool { return s.Record != nil })
	}
	revisions, fault := parallel.Try(news, func(_ int, s *step) (uint64, error) { return b.put(ctx, s.person, s.theirs.revision) })
	for i, revision := range revisions {
		r.of(news[i].Name).Agreed, r.unsaved = revision, true
	}
	return errors.Join(err, fault)
}

// send offers the bucket one batch of what it may lack, revocations first.
func (r *replica) send(ctx context.Context, b *bucket) error {
	names := r.unsent()
	slices.SortFunc(names, func(a, b string) int { return len(r.People[a].ID) - len(r.People[b].ID) })
	remotes, err := parallel.Try(names[:min(len(names), batchSize)], func(_ int, name string) (remote, error) { return b.get(ctx, name) })
	if err != nil {
		return err
	}
	return r.reconcile(ctx, b, remotes)
}

// receive takes in what the bucket's watcher has passed on.
func (r *replica) receive(ctx context.Context, b *bucket, entries []jetstream.KeyValueEntry) error {
	latest := map[string]remote{}
	for _, entry := range entries {
		if entry.Key() == idKey {
			continue
		}
		theirs, err := b.open(entry)
		if err != nil {
			r.publish(api.Event{Kind: api.Faulted, Text: "fleet: " + err.Error()})
		}
		if theirs.Name == "" {
			theirs.Name = r.nameOf(b.site, entry.Key())
		}
		if theirs.Name != "" && r.of(theirs.Name).Agreed < theirs.revision {
			latest[theirs.Name] = theirs
		}
	}
	err := r.reconcile(ctx, b, slices.Collect(maps.Values(latest)))
	// Whoever could not be settled counts as unsent, and is fetched again.
	r.Seen, r.unsaved = entries[len(entries)-1].Revision(), true
	return errors.Join(err, r.save())
}

func (r *replica) nameOf(s site, key string) string {
	for name := range r.People {
		if s.key(name) == key {
			return name
		}
	}
	return ""
}
