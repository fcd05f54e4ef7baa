package liveness

import (
	"time"

	"mien/capture"
	"mien/internal/api"
)

const (
	// A reference serves this long. Slow movements need that to show.
	referenceAge = time.Second
	// Eyes and mouth prove nothing for a while after the rest of the face has
	// changed, and for longer if something has crossed it.
	afterDisturbance = 320 * time.Millisecond
	afterInvasion    = 2 * time.Second
	// A sign must be seen in this many frames, and then stay undisturbed: a hand
	// that starts at the mouth soon reaches the skin.
	signsNeeded = 2
	probation   = 110 * time.Millisecond
	// promptAfter is how long a face may stay still before it is asked to move.
	promptAfter = time.Second
)

// Passive waits for speech, a blink or a slight turn. A replayed video passes
// it. The zero value is ready.
type Passive struct {
	track uint64
	first time.Time

	reference  *reference
	since      time.Time
	history    []*texture // from the reference on, aligned with it
	turn       turnSign
	jitter     float32 // the noise between successive frames
	lips, lids habit

	trusted time.Time // from when on signs count
	signs   float64
	blinked bool // in one of the signs
	signed  time.Time
	witness *capture.Face // of the last sign
	proof   *capture.Face // a witness that has served its probation
}

// Observe takes the next frame.
func (p *Passive) Observe(o capture.Observation, claim *Claim) Status {
	if o.Face == nil {
		return Waiting
	}
	if p.reference == nil || o.Face.Track != p.track {
		p.restart(o)
	} else if p.proof == nil {
		p.weigh(o)
	}
	if claim == nil || claim.Track != p.track {
		return Waiting
	}
	if p.proof != nil {
		if claim.Shows(p.proof) {
			return Alive
		}
		p.restart(o)
	}
	if o.Time.Sub(p.first) >= promptAfter {
		claim.Prompt(api.Prompt{Action: api.SayHello, Text: "Say hello"})
	}
	return Waiting
}

// restart drops all evidence. What broke a track may still be in the picture.
func (p *Passive) restart(o capture.Observation) {
	if p.reference == nil {
		p.first, p.trusted = o.Time, o.Time
	} else {
		p.distrust(o.Time, afterDisturbance)
	}
	p.track, p.proof = o.Face.Track, nil
	p.renew(newTexture(o.Face.Crop), o)
}

func (p *Passive) renew(frame *texture, o capture.Observation) {
	p.reference, p.since = &reference{texture: frame}, o.Time
	p.history, p.turn = []*texture{frame}, turnSign{from: o.Face.Landmarks}
}

func (p *Passive) distrust(now time.Time, span time.Duration) {
	if p.signs, p.blinked = 0, false; now.Add(span).After(p.trusted) {
		p.trusted = now.Add(span)
	}
}

func (p *Passive) weigh(o capture.Observation) {
	frame := newTexture(o.Face.Crop)
	c := p.reference.compare(frame)
	s := stretch{c, p.history, p.drift(c)}
	turning, turned := p.turn.observe(c, o.Face.Landmarks)
	stale := o.Time.Sub(p.since) >= referenceAge
	switch {
	case turned:
		p.proof = o.Face
	case !c.undisturbed():
		if p.distrust(o.Time, afterDisturbance); !turning && c.invaded() {
			p.distrust(o.Time, afterInvasion)
		}
		stale = stale || !turning
	default:
		p.gather(s, o)
	}
	if p.history = append(p.history, new(c.aligned)); stale {
		p.renew(frame, o)
	}
}

func (p *Passive) gather(s stretch, o capture.Observation) {
	p.lips.observe(s, mouth)
	p.lids.observe(s, eyes)
	convinces := p.lips.speaks() || p.blinked && p.lids.even()
	if convinces && p.signs >= signsNeeded && o.Time.Sub(p.signed) >= probation {
		p.proof = p.witness
	} else if sign, blink := s.sign(); sign > 0 && !o.Time.Before(p.trusted) {
		if p.signs < signsNeeded {
			p.signed, p.witness = o.Time, o.Face
		}
		p.signs, p.blinked = p.signs+sign, p.blinked || blink
	}
}

// drift keeps a running mean of the jitter, which a single cut cannot raise much.
func (p *Passive) drift(c comparison) float32 {
	noise := noiseBetween(p.history[len(p.history)-1], &c.aligned)
	if p.jitter == 0 {
		p.jitter = noise
	}
	p.jitter += (min(noise, 2*p.jitter) - p.jitter) / 4
	return root(c.noise / p.jitter)
}
