package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"mien/enroll"
	"mien/internal/support/files"
)

const format = 1

// A ledger is what a door remembers beside its records: who is revoked, which
// records should be here, and how far it agrees with the bucket.
// Only isRevoked and expected are safe for concurrent use.
type ledger struct {
	Format int `json:"format"`
	// Bucket is the id of the one that was read up to the revision Seen.
	Bucket string                `json:"bucket"`
	Seen   uint64                `json:"seen"`
	People map[string]*syncState `json:"people"`
	// Illegible holds the keys of the entries that this version cannot read, each with its name if that is known.
	Illegible map[string]string `json:"illegible,omitempty"`

	path    string
	unsaved bool
	// For other goroutines: each tombstone of Revoked, and an expectation for each name.
	tombstones, expectations sync.Map
}

type syncState struct {
	// ID and Mark are of the latest record that was here, and empty without one. A lost file does not change them.
	ID      string           `json:"id,omitempty"`
	Mark    string           `json:"mark,omitempty"`
	Revoked map[string]int64 `json:"revoked,omitempty"`
	// Agreed is the bucket's revision that has been dealt with, or 0 if the two have yet to be compared.
	Agreed uint64 `json:"agreed,omitempty"`
}

// An expectation is the record that a person's file should hold.
type expectation struct {
	id       string
	revision int
	// illegible is true if the bucket has a later one that cannot be read.
	illegible bool
}

func openLedger(stateDir string) (*ledger, error) {
	l := &ledger{Format: format, path: filepath.Join(stateDir, "fleet/ledger.json")}
	if err := files.ReadJSON(l.path, format, l); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if l.People == nil {
		l.People = map[string]*syncState{}
	}
	if l.Illegible == nil {
		l.Illegible = map[string]string{}
	}
	for name := range l.People {
		l.addTombstones(name, l.of(name).Revoked)
		l.expect(name, false)
	}
	for _, name := range l.Illegible {
		l.expect(name, true)
	}
	l.unsaved = false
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

func (l *ledger) setAgreed(name string, revision uint64) {
	if a := l.of(name); a.Agreed != revision {
		a.Agreed, l.unsaved = revision, true
	}
}

func (l *ledger) addTombstones(name string, revoked map[string]int64) {
	a := l.of(name)
	for id, when := range revoked {
		if a.Revoked == nil {
			a.Revoked = map[string]int64{}
		}
		l.unsaved = l.unsaved || a.Revoked[id] != when
		a.Revoked[id] = when
		l.tombstones.Store(tombstone{name, id}, true)
	}
}

func (l *ledger) isRevoked(name, id string) bool {
	_, isRevoked := l.tombstones.Load(tombstone{name, id})
	return isRevoked
}

func (l *ledger) expected(name string) expectation {
	value, _ := l.expectations.Load(name)
	e, _ := value.(expectation)
	return e
}

func (l *ledger) expect(name string, illegible bool) {
	e := expectation{illegible: illegible}
	if a := l.People[name]; a != nil {
		e.id = a.ID
		_, _ = fmt.Sscanf(a.Mark, "%d", &e.revision) // an empty mark has none
	}
	l.expectations.Store(name, e)
}

// setIllegible notes whether the bucket's entry under a key is beyond this version. The name may be empty.
func (l *ledger) setIllegible(key, name string, illegible bool) {
	was, wasIllegible := l.Illegible[key]
	if wasIllegible {
		name = cmp.Or(name, was)
	}
	if illegible {
		l.Illegible[key] = name
	} else {
		delete(l.Illegible, key)
	}
	if illegible || wasIllegible {
		l.expect(name, illegible)
		l.unsaved = true
	}
}

// setLocal notes which record is here now. The zero details stand for none.
func (l *ledger) setLocal(name string, d enroll.Details) {
	if a := l.of(name); a.ID != d.ID || a.Mark != mark(d) {
		a.ID, a.Mark, l.unsaved = d.ID, mark(d), true
		l.expect(name, l.expected(name).illegible)
	}
}

func mark(d enroll.Details) string {
	if d.ID == "" {
		return ""
	}
	return fmt.Sprint(d.Revision, "@", d.UpdatedAt.Unix())
}

// outdates reports whether a file is missing, or older than a record that was here and still stands.
func (l *ledger) outdates(name string, file enroll.Details) bool {
	e := l.expected(name)
	return e.id != "" && !l.isRevoked(name, e.id) &&
		(file.ID == "" || l.isRevoked(name, file.ID) || file.ID == e.id && file.Revision < e.revision)
}

// noteFile is setLocal for a file that has yet to be compared with the bucket. It revokes nothing, and forgets no later record.
func (l *ledger) noteFile(name string, file enroll.Details) {
	if l.setAgreed(name, 0); !l.outdates(name, file) {
		l.setLocal(name, file)
	}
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
