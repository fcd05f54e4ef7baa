package fleet

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"mien/enroll"
	"mien/internal/support/parallel"
)

// Revoked reports whether a record has a tombstone, though its file may not be gone yet.
func (f *Fleet) Revoked(name, id string) bool {
	return f.isMember() && (f.opened.Load() == nil || f.hasTombstone(name, id))
}

// hasTombstone asks the journal first, since a tombstone moves from there to the ledger.
func (f *Fleet) hasTombstone(name, id string) bool {
	l := f.opened.Load()
	return f.journal.has(name, id) || l != nil && l.isRevoked(name, id)
}

// Revoke stores a person's tombstone, and then calls remove to delete their file.
// It waits for no server. Without a fleet it only calls remove. Removed may be true beside an error.
func (f *Fleet) Revoke(name string, remove func(name string) error) (removed bool, err error) {
	ids, now := f.idsOf(name), time.Now().Unix()
	if len(ids) == 0 {
		err = remove(name)
		return err == nil, err
	}
	defer parallel.Wake(f.journal.added)
	fault := f.journal.add(name, ids, now)
	if err = remove(name); errors.Is(err, enroll.ErrNotEnrolled) {
		err = nil
	}
	if fault != nil {
		fault = f.journal.add(name, ids, now) // the record may have made room
	}
	if fault != nil {
		err = errors.Join(err, fmt.Errorf("%s is revoked, but a restart before the fleet has heard of it would undo that: %w", name, fault))
	}
	return true, err
}

// idsOf lists the records that a removal has to revoke: the one in the file, and the one that should be there.
func (f *Fleet) idsOf(name string) (ids []string) {
	if !f.isMember() {
		return nil
	}
	record, _, err := f.gallery.Record(name)
	unknown := err != nil && !errors.Is(err, enroll.ErrNotEnrolled)
	if err == nil {
		ids = append(ids, record.ID)
	}
	if l := f.opened.Load(); l != nil {
		expected := l.expected(name)
		ids, unknown = append(ids, expected.id), unknown || expected.illegible
	}
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" || f.hasTombstone(name, id) })
	if len(ids) == 0 && unknown {
		return []string{rand.Text()} // any tombstone covers the older records of its name
	}
	return ids
}

// A Gate is the fleet as verdicts consult it.
type Gate struct{ *Fleet }

// Revoked also holds for a record of which the door knows that there is a later one.
func (g Gate) Revoked(name, id string) bool {
	if l := g.opened.Load(); l != nil && g.isMember() {
		expected, entry := l.expected(name), g.gallery.Roster().Find(name)
		if expected.illegible || entry != nil && id == expected.id && entry.Revision < expected.revision {
			return true
		}
	}
	return g.Fleet.Revoked(name, id)
}
