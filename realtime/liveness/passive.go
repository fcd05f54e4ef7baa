package liveness

import (
	"time"

	"mien/api"
	"mien/capture"
)

const (
	// A reference serves this long. Slow movements need that to show, and a turn gets twice as long.
	referenceAge = time.Second
	// Eyes and mouth prove nothing for a while after the rest of the face has
	// changed, and for longer if something has crossed it.
	afterDisturbance = 320 * time.Millisecond
	afterInvasion    = 2 * time.Second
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
	rigid      []*texture // likewise, but without bending
	pace       pace
	turn       turnSign
	jitter     float32 // the noise between successive frames
	lips, lids habit

	trusted time.Time // from when on signs count
	run     run
	proof   *capture.Face // a witness that has served its probation
}

// Observe takes the next frame.
func (p *Passive) Observe(o capture.Observation, claim *Claim) Status {
	if o.Face == nil {
		return Waiting
	}
	if p.pace.observe(o); p.reference == nil || o.Face.Track != p.track {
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
	p.history, p.rigid = []*texture{frame}, []*texture{frame}
	p.turn, p.pace.atReference = turnSign{from: o.Face.Detection}, p.pace.now
}

func (p *Passive) distrust(now time.Time, span time.Duration) {
	if p.run = (run{}); now.Add(span).After(p.trusted) {
		p.trusted = now.Add(span)
	}
}

func (p *Passive) weigh(o capture.Observation) {
	frame := newTexture(o.Face.Crop)
	c := p.reference.compare(frame)
	rigid := new(texture)
	c.warp.rigid().apply(rigid, frame, c.texture)
	p.rigid = append(p.rigid, rigid)
	s := stretch{c, p.history, p.rigid, p.drift(c), float32(max(p.pace.now, p.pace.atReference))}
	turning, turned := p.turn.observe(s, o.Face.Detection)
	age := o.Time.Sub(p.since)
	stale := age >= referenceAge && !turning || age >= 2*referenceAge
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
	if !o.Time.Before(p.trusted) {
		p.run.observe(s, o)
	}
	if p.run.served(o.Time) && (p.run.spoke && p.lips.speaks() || p.run.blinked && p.lids.even()) {
		p.proof = p.run.witness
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
