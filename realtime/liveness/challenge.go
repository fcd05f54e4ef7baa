package liveness

import (
	"crypto/rand"
	"fmt"
	"math"
	"math/cmplx"
	"time"

	"mien/api"
	"mien/capture"
)

// TurnsAsked is how many turns a challenge has. Each is one of four, which leaves
// any one recording a chance of 1 in 64.
const TurnsAsked = 3

const (
	// A turn counts from this long after its prompt, since nobody reacts sooner.
	reaction    = 180 * time.Millisecond
	slowestTurn = 3 * time.Second
	// The head must then be back and at rest within slowestReturn.
	remindAfter   = 1200 * time.Millisecond
	slowestReturn = 4 * time.Second
	// LongestChallenge bounds a challenge.
	LongestChallenge = TurnsAsked * (slowestTurn + slowestReturn)

	// A turn is this much parallax, in the texture's pixels: about 15 degrees.
	sideways, upwards = 2.0, 2.5
	// maxStep is the most that a head moves between frames, in turns. More is a cut.
	maxStep = 0.9
	// Below minFit, a frame cannot be compared with the reference.
	minFit = 0.5
	// At rest, the head moves by less than restWithin turns in restFor.
	restWithin = 0.2
	restFor    = 100 * time.Millisecond
)

// A Turn is a way to move the head.
type Turn struct {
	Action api.Action
	text   string
	// towards is its direction in the picture. A person's left is the picture's right.
	towards complex128
}

// Turns are all that a challenge asks for.
var Turns = [...]Turn{
	{api.TurnLeft, "turn your head left, and back", 1},
	{api.TurnRight, "turn your head right, and back", -1},
	{api.LookUp, "tilt your head up, and back", -1i},
	{api.LookDown, "tilt your head down, and back", 1i},
}

// RandomTurns returns turns that nobody can predict.
func RandomTurns() (turns [TurnsAsked]Turn) {
	var random [TurnsAsked]byte
	_, _ = rand.Read(random[:]) // it never fails
	for i, b := range random {
		turns[i] = Turns[int(b)%len(Turns)]
	}
	return turns
}

// A Challenge asks for head turns, one at a time. The first wrong one ends it,
// so that a recording gets a single guess. A movement that cannot be followed
// is not judged at all, and the turn is asked for again.
//
//	resting --at rest--> asking --right turn--> resting, or Alive after the last
//	                       |----cannot follow--> resting
//	                       +----wrong or late--> Failed
type Challenge struct {
	turns [TurnsAsked]Turn
	done  int

	reference *reference
	track     uint64 // of the reference
	asking    bool
	since     time.Time // the phase's start
	// While asking: the last pose.
	last complex128
	// While resting: the direction to come back from, and where the head has been since when.
	away, rest complex128
	restSince  time.Time
}

// NewChallenge returns a challenge that begins once somebody has matched.
func NewChallenge(turns [TurnsAsked]Turn) *Challenge { return &Challenge{turns: turns} }

// Observe takes the next frame.
func (c *Challenge) Observe(o capture.Observation, claim *Claim) Status {
	switch {
	case claim == nil:
		return Waiting
	case c.reference == nil:
		c.anchor(o.Face)
		c.since, c.restSince = o.Time, o.Time
		return Challenging
	case c.asking:
		return c.awaitTurn(o, claim)
	}
	return c.awaitRest(o, claim)
}

// anchor measures movements from this frame on.
func (c *Challenge) anchor(face *capture.Face) {
	c.reference, c.track, c.last = &reference{texture: newTexture(face.Crop)}, face.Track, 0
}

// pose is the head's movement from the reference, in turns.
func (c *Challenge) pose(o capture.Observation) (pose complex128, compared comparison, followed bool) {
	if o.Face == nil {
		return 0, compared, false
	}
	if compared = c.reference.compare(newTexture(o.Face.Crop)); compared.fit() < minFit {
		c.reference.warp = warp{}
		return 0, compared, false
	}
	parallax := c.reference.warp.parallax()
	return complex(real(parallax)/sideways, imag(parallax)/upwards), compared, true
}

func (c *Challenge) awaitRest(o capture.Observation, claim *Claim) Status {
	pose, _, followed := c.pose(o)
	if back := followed && math.Abs(real(pose)) < 1 && real(pose*cmplx.Conj(c.away)) < 0.6; !back || cmplx.Abs(pose-c.rest) > restWithin {
		c.rest, c.restSince = pose, o.Time
	}
	switch waited := o.Time.Sub(c.since); {
	case o.Time.Sub(c.restSince) >= restFor:
		c.anchor(o.Face)
		c.asking, c.since, c.away = true, o.Time, 0
		turn := c.turns[c.done]
		c.prompt(claim, turn.Action, fmt.Sprintf("%d of %d: %s", c.done+1, TurnsAsked, turn.text))
	case waited > slowestReturn:
		return Failed
	case waited > remindAfter:
		c.prompt(claim, api.LookAhead, "Look at the camera")
	}
	return Challenging
}

func (c *Challenge) prompt(claim *Claim, action api.Action, text string) {
	claim.Prompt(api.Prompt{Action: action, Text: text, Progress: float64(c.done) / TurnsAsked})
}

func (c *Challenge) awaitTurn(o capture.Observation, claim *Claim) Status {
	switch waited := o.Time.Sub(c.since); {
	case waited > slowestTurn:
		return Failed
	case waited < reaction && o.Face != nil:
		c.anchor(o.Face)
		return Challenging
	}
	pose, compared, followed := c.pose(o)
	far, towards := direction(pose)
	followed, c.last = followed && o.Face.Track == c.track && cmplx.Abs(pose-c.last) < maxStep, pose
	if followed && far < 1 {
		return Challenging
	}
	// A thing that crosses a photo's nose moves it too, but breaks it up.
	if followed && compared.intrusion(nose) < 6 && claim.Shows(o.Face) {
		if towards != c.turns[c.done].towards {
			return Failed
		}
		if c.done++; c.done == TurnsAsked {
			return Alive
		}
		c.away = towards
	}
	c.asking, c.since, c.restSince = false, o.Time, o.Time
	return Challenging
}

// direction returns the larger part of a pose, and which of the four ways it points.
func direction(pose complex128) (far float64, towards complex128) {
	if math.Abs(imag(pose)) > math.Abs(real(pose)) {
		return math.Abs(imag(pose)), complex(0, math.Copysign(1, imag(pose)))
	}
	return math.Abs(real(pose)), complex(math.Copysign(1, real(pose)), 0)
}
