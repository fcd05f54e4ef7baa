package enroll

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"mien/capture"
)

// A Change is one revision of a record. By their changes, two copies show
// whether one is the older, or both have moved on.
type Change struct {
	ID         uint64
	Faces      bool `cbor:",omitempty"`
	Expiry     bool `cbor:",omitempty"`
	Liveness   bool `cbor:",omitempty"`
	Start      bool `cbor:",omitempty"`
	Suspension bool `cbor:",omitempty"`
	Entries    bool `cbor:",omitempty"`
	Member     bool `cbor:",omitempty"`
	Badge      bool `cbor:",omitempty"`
	// Left holds the groups that the person was taken out of.
	Left []string `cbor:",omitempty"`
}

// maxChanges is how many of its last changes a record keeps. Revision counts the forgotten ones too.
const maxChanges = 256

func (r *Record) addChanges(changes ...Change) {
	all := slices.Concat(r.Changes, changes)
	r.Changes, r.Revision = all[max(len(all)-maxChanges, 0):], r.Revision+len(changes)
}

func (r *Record) forgotten() int { return max(r.Revision-len(r.Changes), 0) }

func (r *Record) has(change Change) bool {
	return slices.ContainsFunc(r.Changes, func(known Change) bool { return known.ID == change.ID })
}

// splitChanges parts r's changes into those that are older than any that other keeps, and the rest.
func (r *Record) splitChanges(other *Record) (older, rest []Change) {
	if r.ID != other.ID {
		return nil, r.Changes
	}
	count := min(max(other.forgotten()-r.forgotten(), 0), len(r.Changes))
	return r.Changes[:count], r.Changes[count:]
}

// since returns the changes that r has and other lacks, and all of them as one.
// Other is taken to have had those that it is too far ahead to remember.
func (r *Record) since(other *Record) (changes []Change, sum Change) {
	_, recent := r.splitChanges(other)
	for _, change := range recent {
		if !other.has(change) {
			changes = append(changes, change)
			sum = Change{
				Faces: sum.Faces || change.Faces, Expiry: sum.Expiry || change.Expiry, Liveness: sum.Liveness || change.Liveness,
				Start: sum.Start || change.Start, Suspension: sum.Suspension || change.Suspension, Entries: sum.Entries || change.Entries,
				Member: sum.Member || change.Member, Badge: sum.Badge || change.Badge, Left: append(sum.Left, change.Left...),
			}
		}
	}
	return changes, sum
}

// Overtaken reports whether other is so far ahead that nothing shows whether it has all of r's changes.
func (r *Record) Overtaken(other *Record) bool {
	older, recent := r.splitChanges(other)
	return len(older) > 0 && !slices.ContainsFunc(recent, other.has)
}

// Same reports whether two records say the same, whatever models their templates are for. Either may be nil.
func (r *Record) Same(other *Record) bool {
	if r == nil || other == nil {
		return r == other
	}
	lacked := func(change Change) bool { return !other.has(change) }
	return r.ID == other.ID && len(r.Changes) == len(other.Changes) && !slices.ContainsFunc(r.Changes, lacked) &&
		slices.Equal(r.Groups, other.Groups) && r.Expires.Equal(other.Expires) && slices.EqualFunc(r.Samples, other.Samples, sameCrop)
}

func sameCrop(a, b Sample) bool { return bytes.Equal(a.Crop, b.Crop) }

// SamePerson reports whether two records are surely of one person. It is stricter
// than an enrolment, at which somebody vouches for the face: a merge unites their groups unasked.
func (g *Gallery) SamePerson(r, other *Record) bool {
	shared := func(s Sample) bool {
		return slices.ContainsFunc(other.Samples, func(known Sample) bool { return sameCrop(s, known) })
	}
	if r.ID == other.ID || slices.ContainsFunc(r.Samples, shared) {
		return true
	}
	ours, theirs := new(*r), new(*other)
	return errors.Join(ours.refreshEmbeddings(g.recogniser), theirs.refreshEmbeddings(g.recogniser)) == nil &&
		alike(capture.SameFace, g.recogniser, ours.Samples, theirs.Samples)
}

// Merge returns a record with the changes of both, under their id. Where both have set
// one term, the stricter holds. Two different expiries are a clash.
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
	merged.addChanges(ourChanges...)
	if ours.UpdatedAt.After(theirs.UpdatedAt) {
		merged.UpdatedAt, merged.UpdatedBy = ours.UpdatedAt, ours.UpdatedBy
	}
	if we.Faces {
		merged.addFaces(ours)
	}
	merged.Groups = slices.DeleteFunc(sortedSet(slices.Concat(ours.Groups, theirs.Groups)), func(group string) bool {
		return slices.Contains(we.Left, group) && !slices.Contains(ours.Groups, group) || slices.Contains(they.Left, group) && !slices.Contains(theirs.Groups, group)
	})
	take(&merged.Passive, ours.Passive, we.Liveness, they.Liveness, !ours.Passive)
	take(&merged.Expires, ours.Expires, we.Expiry, they.Expiry, theirs.Expires.IsZero() || ours.Expired(theirs.Expires))
	take(&merged.Starts, ours.Starts, we.Start, they.Start, ours.Starts.After(theirs.Starts))
	take(&merged.SuspendedUntil, ours.SuspendedUntil, we.Suspension, they.Suspension, ours.SuspendedUntil.After(theirs.SuspendedUntil))
	take(&merged.Entries, ours.Entries, we.Entries, they.Entries, ours.Entries != nil && (theirs.Entries == nil || *ours.Entries < *theirs.Entries))
	take(&merged.Member, ours.Member, we.Member, they.Member, false)
	take(&merged.Badge, ours.Badge, we.Badge, they.Badge, false)
	merged.Consent = cmp.Or(theirs.Consent, ours.Consent)
	merged.addPhotos(ours.Photos)
	return merged, we.Expiry && they.Expiry && !ours.Expires.Equal(theirs.Expires)
}

// take sets a field to our value if only we have changed it, or if both have and ours is the stricter.
func take[T any](field *T, ours T, we, they, stricter bool) {
	if we && (!they || stricter) {
		*field = ours
	}
}

func (r *Record) addFaces(from *Record) {
	news := slices.DeleteFunc(slices.Clone(from.Samples), func(s Sample) bool {
		return slices.ContainsFunc(r.Samples, func(known Sample) bool { return sameCrop(s, known) })
	})
	r.Format = max(r.Format, from.Format)
	r.Samples, r.Templates = mostVaried(slices.Concat(r.Samples, news), maxSamples), Templates{}
	if r.Embedder != from.Embedder {
		r.Embedder = "" // which has them all embedded again
	}
}

func sortedSet[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
