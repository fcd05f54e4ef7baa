package liveness

import (
	"math/cmplx"
	"time"

	"mien/capture"
)

// A pace is how fast a face travels, in eye distances a second.
type pace struct {
	now, atReference float64
	eyes             capture.Point
	seen             time.Time
}

func (p *pace) observe(o capture.Observation) {
	eyes := o.Face.Pose.Apply(capture.CropEyes)
	if p.eyes != 0 {
		p.now = cmplx.Abs(eyes-p.eyes) / o.Face.EyeDistance() / o.Time.Sub(p.seen).Seconds()
	}
	p.eyes, p.seen = eyes, o.Time
}
