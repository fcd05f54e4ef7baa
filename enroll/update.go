package enroll

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/fxamacker/cbor/v2"

	"mien/api"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// An Update changes what a record says about a person. Nil leaves a field as it is.
type Update struct {
	Groups                          []string
	Expires, Starts, SuspendedUntil *time.Time
	Passive                         *bool
	Member, Badge                   *string
	// Entries below 0 lift the limit.
	Entries *int
	Consent *api.Consent
	// Photos are added to the record's.
	Photos []string
}

// apply counts one revision, whatever it changes.
func (a Update) apply(record *Record, change Change, by string) {
	if a.Groups != nil {
		change.Left = slices.DeleteFunc(record.Groups, func(group string) bool { return slices.Contains(a.Groups, group) })
		record.Groups = sortedSet(a.Groups)
	}
	change.Expiry, change.Liveness = setTime(&record.Expires, a.Expires), set(&record.Passive, a.Passive)
	change.Start, change.Suspension = setTime(&record.Starts, a.Starts), setTime(&record.SuspendedUntil, a.SuspendedUntil)
	change.Member, change.Badge = set(&record.Member, a.Member), set(&record.Badge, a.Badge)
	if change.Entries = a.Entries != nil; change.Entries && *a.Entries >= 0 {
		record.Entries = a.Entries
	} else if change.Entries {
		record.Entries = nil
	}
	record.Consent = cmp.Or(a.Consent, record.Consent)
	record.addPhotos(a.Photos)
	change.ID = rand.Uint64()
	record.addChanges(change)
	record.UpdatedAt, record.UpdatedBy = time.Now(), by
}

func set[T any](field, value *T) (given bool) {
	if value != nil {
		*field = *value
	}
	return value != nil
}

func setTime(field, value *time.Time) (given bool) {
	given = set(field, value)
	*field = field.Truncate(time.Second) // as it is stored
	return given
}

func (r *Record) addPhotos(digests []string) {
	all := slices.Concat(r.Photos, slices.DeleteFunc(slices.Clone(digests), func(digest string) bool { return slices.Contains(r.Photos, digest) }))
	r.Photos = all[max(len(all)-maxSamples, 0):]
}

// checkNumbers refuses a badge or a member's id that somebody else has.
func (a Update) checkNumbers(name string, roster Roster) error {
	if a.Badge != nil {
		if other := roster.WithBadge(*a.Badge); other != nil && other.Name != name {
			return api.Conflict("the badge %s belongs to %s", *a.Badge, other.Name)
		}
	}
	if a.Member != nil {
		if other := roster.withNumber(*a.Member, func(e *Entry) string { return e.Member }); other != nil && other.Name != name {
			return api.Conflict("the id %s belongs to %s", *a.Member, other.Name)
		}
	}
	return nil
}

// Update stores an update durably, and returns the person's new entry. Unless
// revision is 0, it refuses if the record has been changed since that one.
func (g *Gallery) Update(name string, a Update, revision int, by string) (*Entry, error) {
	return g.amend(name, by, func(record *Record) (Update, error) {
		if revision != 0 && revision != record.Revision {
			return a, api.Conflict("%s has changed %s meanwhile; look at them again", record.UpdatedBy, name)
		}
		return a, a.checkNumbers(name, g.Roster())
	})
}

// CountEntry takes one off a visitor's pass, if the person has one.
func (g *Gallery) CountEntry(name, by string) error {
	if person := g.Roster().Find(name); person == nil || person.Entries == nil {
		return nil
	}
	_, err := g.amend(name, by, func(record *Record) (a Update, _ error) {
		if record.Entries != nil {
			a.Entries = new(max(*record.Entries-1, 0))
		}
		return a, nil
	})
	return err
}

func (g *Gallery) amend(name, by string, decide func(*Record) (Update, error)) (*Entry, error) {
	g.changing.Lock()
	defer g.changing.Unlock()
	record, stamp, err := g.store.read(name)
	if err != nil {
		return nil, err
	}
	a, err := decide(record)
	if err != nil || reflect.ValueOf(a).IsZero() {
		return NewEntry(name, record), err
	}
	defer g.reload(name)
	a.apply(record, Change{}, by)
	return NewEntry(name, record), g.store.write(name, record, stamp)
}

// Copy stores a person's record under a free name too. It gets a new id, since the old name's may have a tombstone there.
func (g *Gallery) Copy(name, to, by string) (*Entry, error) {
	g.changing.Lock()
	defer g.changing.Unlock()
	record, _, err := g.store.read(name)
	if err != nil {
		return nil, err
	} else if g.stamp(to) != (files.Stamp{}) {
		return nil, api.Conflict("somebody else is called %s", to)
	}
	defer g.reload(to)
	record.FirstID, record.ID = cmp.Or(record.FirstID, record.ID), newID()
	Update{}.apply(record, Change{}, by)
	return NewEntry(to, record), g.store.write(to, record, files.Stamp{})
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
