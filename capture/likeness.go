package capture

// A Likeness is a cosine between faces, given by the share of strangers who reach
// it. So it means the same for every recogniser.
type Likeness float64

// The likenesses that mien goes by, outside a verdict.
const (
	// SameTrack is the least of a frame to the earlier ones of its track. Below it, the track has slid onto another face.
	SameTrack Likeness = 0.1
	// SameEnrolment is the least between the frames of one enrolment.
	SameEnrolment Likeness = 0.03
	// SamePerson is the least of further faces to a person, for whom somebody vouches.
	SamePerson Likeness = 3e-3
	// SameVisitor is the least between two frames of one visit to a door.
	SameVisitor Likeness = 1e-3
	// SameFace is that from which two names are taken for one person.
	SameFace Likeness = 1e-5
	// SameLook is the least between two frames of a face that has not changed, as by taking glasses off.
	SameLook Likeness = 1e-9
	// Twins is that from which two records are of one face, and so no rivals.
	Twins Likeness = 1e-8
)

// Cosine returns the likeness in a recogniser's terms.
func (l Likeness) Cosine(r Recogniser) float64 { return r.Bundle().Strangers.Threshold(float64(l)) }

// Holds reports whether two embeddings have the likeness.
func (l Likeness) Holds(r Recogniser, a, b Embedding) bool { return a.Cosine(b) >= l.Cosine(r) }
