package liveness

import (
	"math"

	"mien/api"
	"mien/capture"
)

// A Turn is a way to move the head.
type Turn struct {
	Action api.Action
	text   string
	// towards is its direction in the picture. A person's left is the picture's right.
	towards complex128
}

// Turns are all that a challenge asks for. The fallback can measure only the first two.
var Turns = []Turn{
	{api.TurnLeft, "turn your head left", 1},
	{api.TurnRight, "turn your head right", -1},
	{api.LookUp, "tilt your head up", -1i},
	{api.LookDown, "tilt your head down", 1i},
}

// Angles are in degrees, as the mesh reads them.
const (
	// A head has turned from turnAngle on, and is back below backAngle.
	turnAngle, backAngle = 12, 6
	// A turn is measured from the last frame before startAngle.
	startAngle = 2
	// A turn goes one way if it goes that many times as far as the other.
	dominance = 1.4
	// minParallax, in pixels of a detail map, is half of what such a turn gives. Real prints stay far below it.
	minParallax = 1
	// A thing that crosses a photo's nose moves it too, but breaks it up by more than this.
	maxNoseIntrusion = 6
)

// direction returns the way that a head has turned, or 0 if it has not, or not clearly.
func direction(heading complex128) complex128 {
	switch across, down := math.Abs(real(heading)), math.Abs(imag(heading)); {
	case across >= max(turnAngle, dominance*down):
		return complex(math.Copysign(1, real(heading)), 0)
	case down >= max(turnAngle, dominance*across):
		return complex(0, math.Copysign(1, imag(heading)))
	}
	return 0
}

// A depthProof follows one turn. A tilted print may seem to turn, but its nose never moves against its face.
type depthProof struct{ start *reference }

// observe reports whether the nose has moved the given way. The heading is from the head's place of rest.
func (d *depthProof) observe(face *capture.Face, heading, towards complex128) (proved bool) {
	if d.start != nil && along(heading, towards) > startAngle {
		if d.start.align(face); d.start.fit() >= minFit {
			return along(d.start.warp.parallax(), towards) >= minParallax && d.start.intrusion(nose) < maxNoseIntrusion
		}
	}
	d.start = newReference(face)
	return false
}

// anyTurn waits for the head to turn either way. It is all that the fallback can ask of an enrolment.
type anyTurn struct {
	TextureLog
	prompt func(api.Prompt)
	rest   *capture.Face
	proofs [2]depthProof
}

func (a *anyTurn) Observe(o capture.Observation) Status {
	if a.rest == nil {
		a.rest = o.Face
	}
	heading := complex(o.Face.Yaw-a.rest.Yaw, 0)
	for i, turn := range Turns[:len(a.proofs)] {
		if a.proofs[i].observe(o.Face, heading, turn.towards) && direction(heading) == turn.towards {
			return Alive
		}
	}
	a.prompt(api.Prompt{Text: "Turn your head a little to either side"})
	return Waiting
}
