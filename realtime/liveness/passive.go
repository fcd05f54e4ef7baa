package liveness

import (
	"time"

	"mien/api"
	"mien/capture"
)

// askAfter is how long a face in doubt may stay still before it is asked to move.
const askAfter = 600 * time.Millisecond

// passive grants a texture that is clearly live for the camera, and waits for a movement if it is in doubt.
type passive struct {
	TextureLog
	table *Table
	claim Claim
	usual Texture

	began    *time.Time
	meter    Meter
	evidence Evidence
}

func (c Checker) passive(claim Claim, usual Texture) *passive {
	return &passive{Sensor: c.Sensor, table: c.Table, claim: claim, usual: usual, meter: Meter{Sensor: c.Sensor}}
}

func (p *passive) Observe(o capture.Observation) Status {
	if p.began == nil {
		p.begin(o)
	}
	if p.TextureLog.Observe(o); p.fake(p.table) {
		return Failed
	}
	p.measure(o)
	if p.clear() && p.evidence.Overall() > p.table.Quiet {
		if status := vouch(p.claim, p.faces); status != Waiting {
			return status
		}
	}
	if p.table.Margin(p.evidence.Recent(), p.Texture()) > 0 {
		defer p.evidence.Interrupt()
		return vouch(p.claim, p.evidence.witnesses())
	}
	if o.Time.Sub(*p.began) >= askAfter {
		p.claim.Prompt(api.Prompt{Action: api.SayHello, Text: "Say hello"})
	}
	return Waiting
}

// begin takes in the frames that matched, so that a clear case needs few others.
func (p *passive) begin(now capture.Observation) {
	p.began = &now.Time
	for _, o := range p.claim.Matched {
		if p.add(o.Face, now.Time); o.Face != now.Face {
			p.measure(o)
		}
	}
}

func (p *passive) measure(o capture.Observation) {
	p.evidence.Add(o, p.meter.Observe(o), p.table.Movement)
}

// clear needs the texture to be so now, and to have been so all along.
func (p *passive) clear() bool {
	return p.Settled() && p.table.Clear(p.Recent(), p.usual) && p.table.Clear(p.Texture(), p.usual)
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
