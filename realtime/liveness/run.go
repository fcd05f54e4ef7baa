package liveness

import (
	"time"

	"mien/capture"
)

const (
	// A sign must be seen in this many frames, and then stay undisturbed: a hand
	// that starts at the mouth soon reaches the skin.
	signsNeeded = 2
	probation   = 110 * time.Millisecond
	// Signs that lie further apart than this are chance.
	longestGap = time.Second
)

// A run is the signs that have followed each other undisturbed.
type run struct {
	signs          float64
	signed, latest time.Time     // when they were enough, and the last one
	spoke, blinked bool          // whether the lips, or the lids, have varied
	witness        *capture.Face // in which they did
}

func (r *run) observe(s stretch, o capture.Observation) {
	if o.Time.Sub(r.latest) > longestGap {
		*r = run{}
	}
	sign, blink := s.sign()
	if sign > 0 {
		if r.signs < signsNeeded {
			r.signed = o.Time
		}
		r.signs, r.latest = r.signs+sign, o.Time
	}
	if blink && !r.blinked && s.varies(eyes) {
		r.blinked, r.witness = true, o.Face
	}
	if r.signs > 0 && !r.spoke && s.varies(mouth) {
		r.spoke, r.witness = true, o.Face
	}
}

// served reports whether there are enough signs, and their probation is over.
func (r *run) served(now time.Time) bool {
	return r.signs >= signsNeeded && now.Sub(r.signed) >= probation
}
