// Package liveness tells a living face from a picture of one, by its texture and by how it moves.
//
// Texture stops most prints and screens, but not a sharp one. Movement stops a
// photo, but not a video. A challenge stops a video that was made in advance.
package liveness

import (
	"errors"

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

// An Identity is what one frame says, by itself, about who it shows.
type Identity int

// The identities.
const (
	Unsure Identity = iota
	Same
	Other
)

// A Claim is a face that has matched somebody.
type Claim struct {
	// Matched are the last frames that went into the match. Identify is free for them, and costly for others.
	Matched  []capture.Observation
	Identify func(*capture.Face) Identity
	Prompt   func(api.Prompt)
	// AtOnce has one prompt carry a whole challenge.
	AtOnce bool
}

// A Check serves one face, from its match until its track ends.
type Check interface {
	Observe(capture.Observation) Status
	// Texture is the mean score so far. It is unknown for grey pictures, and on the fallback.
	Texture() Texture
}

// Guessed reports whether a check is a challenge that somebody has begun to answer.
func Guessed(c Check) bool {
	challenge, is := c.(interface{ Guessed() bool })
	return is && challenge.Guessed()
}

// A Checker makes checks.
type Checker struct {
	// Sensor is nil on the fallback models.
	Sensor capture.LifeSensor
	Table  *Table
}

// ErrNoPassive refuses what the fallback models cannot do safely.
var ErrNoPassive = errors.New("passive liveness needs the standard models, and these are the fallback ones: see mien doctor")

// Offers returns why a level cannot be checked.
func (c Checker) Offers(level api.Liveness) error {
	if level == api.Passive && c.Sensor == nil {
		return ErrNoPassive
	}
	return nil
}

// New returns the check of a level that is offered. Usual is the texture of living faces at this camera.
func (c Checker) New(level api.Liveness, claim Claim, usual Texture) Check {
	if level == api.Passive {
		return c.passive(claim, usual)
	}
	return c.Challenge(claim, c.randomTurns())
}

// ForEnrolment returns a check that always needs a movement, and has nobody to compare a face with.
func (c Checker) ForEnrolment(prompt func(api.Prompt)) Check {
	if c.Sensor == nil {
		return &anyTurn{prompt: prompt}
	}
	return c.passive(Claim{Identify: func(*capture.Face) Identity { return Same }, Prompt: prompt}, Texture{})
}
