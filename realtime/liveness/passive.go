package liveness

import (
	"math/cmplx"
	"time"

	"mien/api"
	"mien/capture"
)

const (
	// askAfter is how long a face in doubt may stay still before it is asked to move.
	askAfter = 600 * time.Millisecond
	// leastStir, in pixels of a detail map, is more than noise moves a picture, and less than anybody keeps still.
	leastStir = 0.15
)

// passive grants a texture that is clearly live for the camera, and waits for a movement if it is in doubt.
type passive struct {
	TextureLog
	table *Table
	claim Claim
	usual Texture

	began    time.Time
	origin   *reference // until the face has stirred
	stirred  bool
	meter    Meter
	evidence Evidence
}

func (c Checker) passive(claim Claim, usual Texture) *passive {
	return &passive{TextureLog: TextureLog{Sensor: c.Sensor}, table: c.Table, claim: claim, usual: usual, meter: Meter{Sensor: c.Sensor}}
}

func (p *passive) Observe(o capture.Observation) Status {
	if p.origin == nil {
		p.begin(o)
	}
	if p.TextureLog.Observe(o); p.fake(p.table) {
		return Failed
	}
	if p.clear() && p.hasStirred(o.Face) {
		if status := vouch(p.claim, p.faces); status != Waiting {
			return status
		}
	}
	movement, measured := p.meter.Observe(o)
	if !measured {
		p.evidence = Evidence{}
	} else if p.table.Margin(p.evidence.Add(o.Time, p.table.Movement.Score(movement.Values()), o.Face), p.Texture()) > 0 {
		defer func() { p.evidence = Evidence{} }()
		return vouch(p.claim, p.evidence.witnesses())
	}
	if o.Time.Sub(p.began) >= askAfter {
		p.claim.Prompt(api.Prompt{Action: api.SayHello, Text: "Say hello"})
	}
	return Waiting
}

// begin scores the frames that matched, so that a clear case needs no others.
func (p *passive) begin(o capture.Observation) {
	p.began, p.origin = o.Time, newReference(append(p.claim.Matched, o.Face)[0])
	for _, face := range p.claim.Matched {
		p.add(face, o.Time)
	}
}

// clear needs the texture to be so now, and to have been so all along.
func (p *passive) clear() bool {
	return p.Settled() && p.table.Clear(p.Recent(), p.usual) && p.table.Clear(p.Texture(), p.usual)
}

// hasStirred tells a living face from one picture that is repeated under noise.
func (p *passive) hasStirred(face *capture.Face) bool {
	if !p.stirred {
		p.origin.align(face)
		p.stirred = cmplx.Abs(p.origin.travel(face)) >= leastStir
	}
	return p.stirred
}

// vouch needs each frame that shows life to be of the person, by itself.
func vouch(claim Claim, faces []*capture.Face) Status {
	for _, face := range faces {
		switch claim.Identify(face) {
		case Other:
			return Failed
		case Unsure:
			return Waiting
		}
	}
	return Alive
}
