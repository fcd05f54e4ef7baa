package fleet

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"mien/enroll"
	"mien/internal/support/files"
)

const format = 1

// A ledger is what a door remembers beside its records. By it, a file that is
// gone is known to have been deleted, even while the daemon was stopped.
type ledger struct {
	Format int `json:"format"`
	// Bucket is the id of the one that was read up to the revision Seen.
	Bucket string                `json:"bucket"`
	Seen   uint64                `json:"seen"`
	People map[string]*syncState `json:"people"`

	path string
	// marker lies among the records. Without it the folder is another one, and what it lacks was not deleted.
	marker  string
	unsaved bool
	// tombstones holds each name and id of Revoked. Only it is safe for concurrent use.
	tombstones sync.Map
}

type syncState struct {
	// ID and Mark are of the record as it was last seen here, and empty without one.
	ID      string           `json:"id,omitempty"`
	Mark    string           `json:"mark,omitempty"`
	Revoked map[string]int64 `json:"revoked,omitempty"`
	// Agreed is the bucket's revision that says the same, or 0.
	Agreed uint64 `json:"agreed,omitempty"`
}

func openLedger(stateDir string) (*ledger, error) {
	l := &ledger{Format: format, path: filepath.Join(stateDir, "fleet/ledger.json"), marker: filepath.Join(stateDir, enroll.PeopleDir, ".fleet")}
	if err := files.ReadJSON(l.path, format, l); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if l.People == nil {
		l.People = map[string]*syncState{}
	}
	for name := range l.People {
		l.addTombstones(name, l.of(name).Revoked)
	}
	return l, os.MkdirAll(filepath.Dir(l.path), 0o700)
}

func (l *ledger) save() error {
	if !l.unsaved {
		return nil
	}
	err := files.WriteJSON(l.path, l)
	l.unsaved = err != nil
	return err
}

func (l *ledger) of(name string) *syncState {
	if l.People[name] == nil {
		l.People[name] = new(syncState)
	}
	return l.People[name]
}

func (l *ledger) addTombstones(name string, revoked map[string]int64) {
	a := l.of(name)
	for id, when := range revoked {
		if a.Revoked == nil {
			a.Revoked = map[string]int64{}
		}
		a.Revoked[id] = when
		l.tombstones.Store([2]string{name, id}, true)
	}
}

func (l *ledger) isRevoked(name, id string) bool {
	_, isRevoked := l.tombstones.Load([2]string{name, id})
	return isRevoked
}

// setLocal notes which record is here now. The zero details stand for none.
func (l *ledger) setLocal(name string, d enroll.Details) {
	a := l.of(name)
	a.ID, a.Mark, l.unsaved = d.ID, mark(d), true
}

func mark(d enroll.Details) string {
	if d.ID == "" {
		return ""
	}
	return fmt.Sprint(d.Revision, "@", d.UpdatedAt.Unix())
}

// noteLocalChange is setLocal for a change that was made at this door. It revokes the record that has gone.
func (l *ledger) noteLocalChange(name string, d enroll.Details) error {
	a := l.of(name)
	if a.ID == d.ID && a.Mark == mark(d) {
		return nil
	}
	if a.ID != "" && a.ID != d.ID && !l.isRevoked(name, a.ID) {
		if _, err := os.Stat(l.marker); err != nil {
			return fmt.Errorf("the folder of records has changed: %w", err)
		}
		l.addTombstones(name, map[string]int64{a.ID: time.Now().Unix()})
	}
	a.Agreed = 0
	l.setLocal(name, d)
	return nil
}

// checkFolder starts afresh with a folder of records that is new, but for the tombstones.
func (l *ledger) checkFolder() (isNew bool, err error) {
	if _, err := os.Stat(l.marker); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	if _, err := os.Stat(filepath.Dir(l.marker)); err != nil {
		return false, err
	}
	for _, a := range l.People {
		*a, l.unsaved = syncState{Revoked: a.Revoked}, true
	}
	if err := l.save(); err != nil {
		return true, err
	}
	return true, files.Write(l.marker, nil)
}

// resetTo reads a bucket from its start, and offers it everybody.
func (l *ledger) resetTo(bucket string) {
	l.Bucket, l.Seen, l.unsaved = bucket, 0, true
	for _, a := range l.People {
		a.Agreed = 0
	}
}

// unsent lists those on whom the bucket may disagree.
func (l *ledger) unsent() (names []string) {
	for name, a := range l.People {
		if a.Agreed == 0 {
			names = append(names, name)
		}
	}
	return names
}
