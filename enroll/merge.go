package enroll

import (
	"bytes"
	"cmp"
	"slices"
)

// A Change is one revision of a record. By their changes, two copies show
// whether one is the older, or both have moved on.
type Change struct {
	ID     uint64
	Faces  bool `cbor:",omitempty"`
	Expiry bool `cbor:",omitempty"`
	// Left holds the groups that the person was taken out of.
	Left []string `cbor:",omitempty"`
}

// since returns the changes that r has and other lacks, and all of them as one.
func (r *Record) since(other *Record) (changes []Change, sum Change) {
	for _, change := range r.Changes {
		if !slices.ContainsFunc(other.Changes, func(known Change) bool { return known.ID == change.ID }) {
			changes = append(changes, change)
			sum = Change{Faces: sum.Faces || change.Faces, Expiry: sum.Expiry || change.Expiry, Left: append(sum.Left, change.Left...)}
		}
	}
	return changes, sum
}

// Same reports whether two records say the same, whatever models their templates are for. Either may be nil.
func (r *Record) Same(other *Record) bool {
	if r == nil || other == nil {
		return r == other
	}
	news, _ := r.since(other)
	return r.ID == other.ID && len(r.Changes) == len(other.Changes) && len(news) == 0 &&
		slices.Equal(r.Groups, other.Groups) && r.Expires.Equal(other.Expires) && slices.EqualFunc(r.Samples, other.Samples, sameCrop)
}

func sameCrop(a, b Sample) bool { return bytes.Equal(a.Crop, b.Crop) }

// SamePerson reports whether two records are of one face.
func (r *Record) SamePerson(other *Record) bool {
	return r.ID == other.ID || samePerson(r.Samples, other.Samples)
}

// Merge returns a record with the changes of both, under their id. Only two
// expiries can clash, and then the earlier holds.
func Merge(ours, theirs *Record) (merged *Record, clash bool) {
	ourChanges, we := ours.since(theirs)
	theirChanges, they := theirs.since(ours)
	switch {
	case len(ourChanges) == 0:
		return theirs, false
	case len(theirChanges) == 0 && ours.ID == theirs.ID:
		return ours, false
	}
	merged = new(*theirs)
	merged.Changes, merged.Revision = slices.Concat(theirs.Changes, ourChanges), theirs.Revision+len(ourChanges)
	if ours.UpdatedAt.After(theirs.UpdatedAt) {
		merged.UpdatedAt, merged.UpdatedBy = ours.UpdatedAt, ours.UpdatedBy
	}
	if we.Faces {
		merged.addFaces(ours)
	}
	merged.Groups = slices.DeleteFunc(sortedSet(slices.Concat(ours.Groups, theirs.Groups)), func(group string) bool {
		return slices.Contains(we.Left, group) && !slices.Contains(ours.Groups, group) || slices.Contains(they.Left, group) && !slices.Contains(theirs.Groups, group)
	})
	if we.Expiry && (!they.Expiry || theirs.Expires.IsZero() || ours.Expired(theirs.Expires)) {
		merged.Expires = ours.Expires
	}
	return merged, we.Expiry && they.Expiry && !ours.Expires.Equal(theirs.Expires)
}

func (r *Record) addFaces(from *Record) {
	news := slices.DeleteFunc(slices.Clone(from.Samples), func(s Sample) bool {
		return slices.ContainsFunc(r.Samples, func(known Sample) bool { return sameCrop(s, known) })
	})
	r.Samples, r.Templates = mostVaried(slices.Concat(r.Samples, news), maxSamples), Templates{}
	if r.Embedder != from.Embedder {
		r.Embedder = "" // which has them all embedded again
	}
}

func sortedSet[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
