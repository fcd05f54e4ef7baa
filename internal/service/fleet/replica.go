package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// batchSize is how many people share one save of the ledger and the index.
const batchSize = 128

// A replica keeps the gallery's files alike with the ledger and the bucket. One goroutine uses it.
// A fault of the disk stops nothing else, so that a revocation still goes out.
type replica struct {
	*ledger
	announcer
	removals *journal
	gallery  *enroll.Gallery
	folder   string
	// scanned is the roster that the ledger has been compared with.
	scanned enroll.Roster
	// storeFault lasts from a change that could not be stored, until the next time that all agree.
	storeFault             error
	folderFault, saveFault error
}

func newReplica(stateDir string, l *ledger, j *journal, gallery *enroll.Gallery, publish func(api.Event)) *replica {
	return &replica{ledger: l, publish: publish, removals: j, gallery: gallery, folder: filepath.Join(stateDir, enroll.PeopleDir)}
}

func (r *replica) diskFault() error {
	err := cmp.Or(r.folderFault, r.storeFault, r.saveFault)
	// Without the temporary file's name, which would make each try a new fault.
	if errno, ok := errors.AsType[syscall.Errno](err); ok && r.folderFault == nil {
		return fmt.Errorf("changes cannot be stored: %w", errno)
	}
	return err
}

// takeRemovals copies the journal into the ledger, and returns it.
func (r *replica) takeRemovals() map[tombstone]int64 {
	removals := r.removals.all()
	for t, when := range removals {
		if !r.isRevoked(t.name, t.id) {
			r.addTombstones(t.name, map[string]int64{t.id: when})
			r.setAgreed(t.name, 0)
		}
	}
	return removals
}

// flush saves the ledger.
func (r *replica) flush() {
	removals := r.takeRemovals()
	if r.saveFault = r.save(); r.saveFault == nil {
		r.removals.drop(removals)
	}
}

// scan notes which files have changed or gone, and removes what has been put back after its revocation.
func (r *replica) scan() {
	r.takeRemovals()
	_, r.folderFault = os.Stat(r.folder)
	roster, unasked := r.gallery.Roster(), []remote(nil)
	for _, entry := range roster {
		a := r.People[entry.Name]
		changed := entry != r.scanned.Find(entry.Name) && (a == nil || a.ID != entry.ID || a.Mark != mark(entry.Details))
		if changed || r.isRevoked(entry.Name, entry.ID) {
			unasked = append(unasked, remote{Name: entry.Name})
		}
	}
	for name, a := range r.People {
		if a.ID != "" && roster.Find(name) == nil {
			r.noteFile(name, enroll.Details{})
		}
	}
	for batch := range slices.Chunk(unasked, batchSize) {
		r.apply(batch)
	}
	r.scanned = roster
	r.flush()
}

// A step is one person on the way to agreement.
type step struct {
	merger
	theirs remote
	file   *enroll.Record // as it was
	stamp  files.Stamp
	// damage is why a file that is there cannot be read.
	damage error
	// outdated is true if the file was lost or damaged, or an older one had taken its place.
	outdated bool
}

// apply brings the files up to date with what the bucket says. It returns the steps that it has taken.
func (r *replica) apply(remotes []remote) (taken []*step) {
	steps := parallel.Map(remotes, func(_ int, theirs remote) *step {
		s := &step{theirs: theirs}
		if s.file, s.stamp, s.damage = r.gallery.Record(theirs.Name); errors.Is(s.damage, enroll.ErrNotEnrolled) {
			s.damage = nil
		}
		return s
	})
	r.takeRemovals() // after reading, so that an enrolment never comes before the removal that it follows
	_, r.folderFault = os.Stat(r.folder)
	var swaps []enroll.Swap
	var swapped []*step
	for _, s := range steps {
		switch change, fault := r.plan(s); {
		case fault != nil:
			r.storeFault = fault
		case !change:
			taken = append(taken, s)
		// A missing folder stays missing, or the mv that restores it would put the records a level too deep.
		case r.folderFault == nil:
			swaps, swapped = append(swaps, enroll.Swap{Name: s.Name, Record: s.Record, Was: s.stamp}), append(swapped, s)
		}
	}
	for i, fault := range r.gallery.Swap(swaps) {
		if s := swapped[i]; fault == nil {
			r.noteFile(s.Name, detailsOf(s.Record))
			r.announce(s, len(swaps))
			s.damage, taken = nil, append(taken, s)
		} else if !errors.Is(fault, files.ErrChanged) { // which the next round takes in
			r.storeFault = fault
		}
	}
	return taken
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
	if r.setAgreed(name, 0); s.damage == nil {
		r.noteFile(name, detailsOf(s.file))
	}
	s.merger = s.theirs.mergeInto(person{name, r.of(name).Revoked, s.file}, r.gallery.SamePerson)
	r.addTombstones(name, s.Revoked)
	s.outdated = r.outdates(name, detailsOf(s.file))
	if s.damage != nil {
		// The bucket's copy mends a damaged file, but one under another key is left alone.
		return r.isRevoked(name, r.of(name).ID) || s.Record != nil && !errors.Is(s.damage, enroll.ErrOtherKey), nil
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
