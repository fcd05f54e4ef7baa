package enroll

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// An Update changes what a record says about a person. Nil leaves a field as it is.
type Update struct {
	Groups  []string
	Expires *time.Time
	Passive *bool
}

// apply counts one revision, whatever it changes.
func (a Update) apply(record *Record, change Change, by string) {
	if a.Groups != nil {
		change.Left = slices.DeleteFunc(record.Groups, func(group string) bool { return slices.Contains(a.Groups, group) })
		record.Groups = sortedSet(a.Groups)
	}
	if change.Expiry = a.Expires != nil; change.Expiry {
		record.Expires = a.Expires.Truncate(time.Second) // as it is stored
	}
	if change.Liveness = a.Passive != nil; change.Liveness {
		record.Passive = *a.Passive
	}
	change.ID = rand.Uint64()
	record.addChanges(change)
	record.UpdatedAt, record.UpdatedBy = time.Now(), by
}

// Update stores an update durably, and returns the person's new entry.
func (g *Gallery) Update(name string, a Update, by string) (*Entry, error) {
	g.changing.Lock()
	defer g.changing.Unlock()
	record, stamp, err := g.store.read(name)
	if err != nil {
		return nil, err
	}
	if a.Groups == nil && a.Expires == nil && a.Passive == nil {
		return NewEntry(name, record), nil
	}
	defer g.reload(name)
	a.apply(record, Change{}, by)
	return NewEntry(name, record), g.store.write(name, record, stamp)
}

// Record reads a person's file. The stamp, which a damaged file has too, is for a Swap.
func (g *Gallery) Record(name string) (*Record, files.Stamp, error) { return g.store.read(name) }

// stamp is zero if there is no file.
func (g *Gallery) stamp(name string) files.Stamp {
	info, err := os.Stat(g.store.path(name))
	if err != nil {
		return files.Stamp{}
	}
	return files.StampOf(info)
}

// A Swap puts a record from elsewhere in place of a file.
type Swap struct {
	Name string
	// Record is nil to remove the file.
	Record *Record
	// Was is the stamp of the file to replace or remove, or zero if there must be none.
	Was files.Stamp
}

// Swap returns an error for each swap. It is files.ErrChanged if the file is not the one expected.
func (g *Gallery) Swap(swaps []Swap) []error {
	g.changing.Lock()
	defer g.changing.Unlock()
	names := make([]string, len(swaps))
	defer func() { g.reload(names...) }()
	return parallel.Map(swaps, func(i int, s Swap) error {
		names[i] = s.Name
		if s.Record != nil {
			return g.store.write(s.Name, s.Record, s.Was)
		}
		if now := g.stamp(s.Name); now != s.Was && now != (files.Stamp{}) {
			return files.ErrChanged
		}
		if err := g.store.remove(s.Name); !errors.Is(err, ErrNotEnrolled) {
			return err
		}
		return nil
	})
}

// Marshal returns a record unencrypted, for a backup that has a key of its own.
func (r *Record) Marshal() ([]byte, error) { return cbor.Marshal(r) }

// UnmarshalRecord undoes Marshal.
func UnmarshalRecord(plain []byte) (*Record, error) {
	record := new(Record)
	if err := cbor.Unmarshal(plain, record); err != nil {
		return nil, fmt.Errorf("it is not a mien record: %w", err)
	}
	return record, record.Check()
}
