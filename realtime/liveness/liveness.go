// Package liveness tells a living face from a picture of one, by how it moves.
//
// Both checks align frames with an earlier one by a warp that can follow any
// photo. What the warp leaves at the mouth or the eyes, and how far it has to
// move the nose on its own, is what no photo does.
package liveness

import (
	"mien/api"
	"mien/capture"
)

// A Status is how far a check has come.
type Status int

// The statuses. Alive and Failed are final.
const (
	Waiting Status = iota
	Challenging
	Alive
	Failed
)

// A Claim is a track that has matched somebody.
type Claim struct {
	Track uint64
	// Shows reports whether a single frame is of that person. It is costly.
	Shows  func(*capture.Face) bool
	Prompt func(api.Prompt)
}

// A Check serves one attempt.
type Check interface {
	// Observe takes the next frame. The claim is nil while nobody has matched.
	Observe(o capture.Observation, claim *Claim) Status
}

// New returns the check of a level.
func New(level api.Liveness) Check {
	if level == api.Passive {
		return new(Passive)
	}
	return NewChallenge(RandomTurns())
}
