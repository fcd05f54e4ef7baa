package liveness

import (
	"math"
	"math/cmplx"
	"time"

	"mien/api"
	"mien/capture"
)

// A Turn is a way to move the head.
type Turn struct {
	Action api.Action
	// The text of a prompt is its verb and its way.
	verb, way string
	// towards is its direction in the picture. A person's left is the picture's right.
	towards complex128
}

// Turns are all that a challenge asks for. The fallback can measure only the first two.
var Turns = []Turn{
	{api.TurnLeft, "turn", "left", 1},
	{api.TurnRight, "turn", "right", -1},
	{api.LookUp, "tilt", "up", -1i},
	{api.LookDown, "tilt", "down", 1i},
}

// Angles are in degrees, as the mesh reads them.
const (
	// A head has turned once it has gone turnAngle, and is coming back once it has lost backAngle. Within that it is at rest.
	turnAngle, backAngle = 10, 6
	// A turn is measured from the last frame before startAngle.
	startAngle = 2
	// A turn goes one way if it goes that many times as far as across it.
	dominance = 1.2
	// No head turns faster than this in a second. A cut from one picture to another does.
	fastestTurn = 300
	// minParallax, in pixels of a detail map, is half of what such a turn gives. Real prints stay far below it.
	minParallax = 0.8
	// The fallback has no mesh and no texture to back that up, and a bent print can fool its landmarks.
	fallbackMinParallax = 1.3
)

// A Neck follows the turns of one head. A tilted print may seem to turn, but its
// nose never moves against its face, so each turn has to show that depth.
type Neck struct {
	Sensor capture.LifeSensor

	rest, heading complex128
	seen          *time.Time // of the last heading
	nose          nosePath
	// starts has one for each of Turns.
	starts [4]start
	// held is the last turn, until the head has begun to come back from its peak.
	held Turn
	peak float64
}

// A start is where the head set off one way. Its angle is 0, unless it has not come all the way back from that turn.
type start struct {
	angle float64
	nose  complex128
}

// hold keeps a turn from counting twice.
func (n *Neck) hold(turn Turn) { n.held, n.peak = turn, 0 }

// Observe takes the next frame, and returns the turn that it shows, until that is held. The first face is at rest.
func (n *Neck) Observe(o capture.Observation) (turn Turn, found bool) {
	heading, found := n.measure(o.Face)
	if !found {
		return Turn{}, false
	}
	if n.seen == nil {
		n.rest, n.seen = heading, &o.Time
	}
	heading -= n.rest
	tip := n.nose.follow(o.Face, cmplx.Abs(heading-n.heading) <= fastestTurn*o.Time.Sub(*n.seen).Seconds(), cmplx.Abs(heading) < backAngle)
	if heading != n.heading { // the fallback's is renewed only every few frames
		n.heading, n.seen = heading, &o.Time
	}
	if n.peak = max(n.peak, along(heading, n.held.towards)); along(heading, n.held.towards) < n.peak-backAngle {
		n.hold(Turn{})
	}
	for i, way := range Turns {
		gone, across, from := along(heading, way.towards), math.Abs(along(heading, 1i*way.towards)), &n.starts[i]
		if way == n.held || gone < from.angle {
			from.angle = max(gone, 0)
		}
		if way == n.held || gone <= from.angle+startAngle || along(tip-from.nose, way.towards) < 0 {
			from.nose = tip
		} else if gone >= max(from.angle+turnAngle, dominance*across) && along(tip-from.nose, way.towards) >= n.leastParallax() {
			turn = way
		}
	}
	return turn, true
}

func (n *Neck) leastParallax() float64 {
	if n.Sensor == nil {
		return fallbackMinParallax
	}
	return minParallax
}

func (n *Neck) measure(face *capture.Face) (heading complex128, found bool) {
	if n.Sensor == nil {
		return complex(face.Yaw, 0), true
	}
	mesh, found := n.Sensor.Mesh(face)
	return mesh.Heading, found
}

// anyTurn waits for the head to turn either way. It is all that the fallback can ask of an enrolment.
type anyTurn struct {
	TextureLog
	neck   Neck
	prompt func(api.Prompt)
}

func (a *anyTurn) Observe(o capture.Observation) Status {
	if turn, _ := a.neck.Observe(o); turn != (Turn{}) {
		return Alive
	}
	a.prompt(api.Prompt{Text: "Turn your head left or right"})
	return Waiting
}
