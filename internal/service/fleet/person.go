package fleet

import (
	"maps"
	"slices"

	"mien/enroll"
)

// A person is all that is known of one name, at a door or in the bucket.
type person struct {
	Name string
	// Revoked holds the tombstones: the id of each record that was removed, and when, in Unix time.
	Revoked map[string]int64
	// Record is nil if the name is not enrolled now.
	Record *enroll.Record
}

func (p person) same(other person) bool {
	return maps.Equal(p.Revoked, other.Revoked) && p.Record.Same(other.Record)
}

// A merger is two copies of a person made one.
type merger struct {
	person
	// displaced is our record, if the name turns out to be another face's.
	displaced *enroll.Record
	// clash says what could not be kept.
	clash string
}

// A samePerson reports whether two records are surely of one person.
type samePerson func(a, b *enroll.Record) bool

// merge loses no tombstone, and lets no record that one covers live.
func merge(ours, theirs person, same samePerson) (m merger) {
	m.Name, m.Revoked = ours.Name, map[string]int64{}
	maps.Copy(m.Revoked, ours.Revoked)
	maps.Copy(m.Revoked, theirs.Revoked)
	a, b := m.survivor(ours, theirs), m.survivor(theirs, ours)
	switch {
	case a == nil:
		m.Record = b
	case b == nil:
		m.Record = a
	case !same(a, b):
		m.Record, m.displaced = b, a
	default:
		var clash bool
		if m.Record, clash = enroll.Merge(a, b); clash {
			m.clash = "two doors set different expiries, and the earlier holds"
		} else if a.Overtaken(b) || b.Overtaken(a) {
			m.clash = "two copies were too many changes apart to be compared, and the one with more holds"
		}
	}
	return m
}

// survivor also revokes a record that is older than a revocation of its name
// which its side has not heard of: the same person, enrolled apart.
func (m *merger) survivor(side, other person) *enroll.Record {
	record := side.Record
	if record == nil {
		return nil
	}
	if _, revoked := m.Revoked[record.ID]; revoked {
		return nil
	}
	if other.Record != nil && other.Record.ID == record.ID {
		return record
	}
	// One removal can leave several tombstones, which all have its time.
	heardOf := slices.Collect(maps.Values(side.Revoked))
	for id, when := range other.Revoked {
		if _, heard := side.Revoked[id]; !heard && !slices.Contains(heardOf, when) && record.CreatedAt.Unix() <= when {
			m.Revoked[record.ID], m.clash = when, "an enrolment at one door gave way to a later removal at another"
			return nil
		}
	}
	return record
}

// mergeInto is merge for an entry that may not be legible. Our record then yields
// only to its own tombstone, since the one that cannot be read may be a later copy of it.
func (theirs remote) mergeInto(ours person, same samePerson) merger {
	if theirs.legible != whole && ours.Record != nil {
		if _, revoked := theirs.Revoked[ours.Record.ID]; !revoked {
			return merge(ours, person{}, same)
		}
	}
	return merge(ours, theirs.person, same)
}
