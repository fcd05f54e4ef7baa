package realtime

import (
	"slices"

	"mien/capture"
	"mien/capture/bundle"
	"mien/enroll"
	"mien/realtime/liveness"
)

// maxDoubts caps the chances that a lookalike gets from frames that do not match.
const maxDoubts = MaxLooks

// A witness ties life to identity: it says whether a single frame is of the person who matched, at the policy's rate.
type witness struct {
	person     *enroll.Profile
	recogniser capture.Recogniser
	rate       float64

	// embeddings starts with those that the match has paid for.
	embeddings map[*capture.Face]capture.Embedding
	identities map[*capture.Face]liveness.Identity
	doubts     int
}

func (w *witness) identify(face *capture.Face) liveness.Identity {
	identity, known := w.identities[face]
	if !known {
		identity = w.judge(face)
		w.identities[face] = identity
	}
	return identity
}

func (w *witness) judge(face *capture.Face) liveness.Identity {
	embedding := w.embeddings[face]
	if embedding == nil {
		embedding = w.recogniser.Embed(face.Crop)
	}
	if w.matches(embedding) {
		return liveness.Same
	}
	// With its mirror image, a turned face is more like one that faces the camera.
	both := slices.Clone(embedding)
	if both.Add(1, w.recogniser.Embed(face.Crop.Mirrored())); w.matches(both.Unit()) {
		return liveness.Same
	}
	if w.doubts++; w.doubts > maxDoubts || !capture.SameTrack.Holds(w.recogniser, embedding, w.person.Embedding) {
		return liveness.Other
	}
	return liveness.Unsure
}

func (w *witness) matches(embedding capture.Embedding) bool {
	b := w.recogniser.Bundle()
	rule := b.Rules[bundle.Embedding]
	return rule.Score(cuesOf(b, embedding, 1, w.person)) > rule.Threshold(w.rate, true)
}
