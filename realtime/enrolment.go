package realtime

import (
	"cmp"
	"fmt"

	"mien/api"
	"mien/capture"
	"mien/enroll"
	"mien/realtime/liveness"
)

// An Enrolment at a camera collects only faces that have shown life, and so never a poster on the wall.
type Enrolment struct {
	// Liveness returns the check for one face.
	Liveness func(prompt func(api.Prompt)) liveness.Check
	Prompt   func(api.Prompt)

	collector enroll.Collector
	checks    map[uint64]*lifeCheck // by track
	request   string                // what the checks last asked for
	sawFace   bool
	passed    liveness.Check // the last that did
}

type lifeCheck struct {
	liveness.Check
	status liveness.Status
}

// Observe takes the next frame, and reports whether more are wanted.
func (e *Enrolment) Observe(o capture.Observation) (more bool) {
	var advice string
	if living := e.living(o); len(living) > 0 {
		o.Face, o.Others = living[0], living[1:]
		advice = e.collector.Observe(o)
	} else if o.LeastFlaw() == capture.Flawless {
		e.sawFace, advice = true, cmp.Or(e.request, "Look at the camera")
	} else {
		advice = e.collector.Observe(o) // which only notes the flaw
	}
	e.Prompt(api.Prompt{Text: advice, Progress: e.collector.Progress()})
	return e.collector.Progress() < 1
}

// living returns the faces that have shown life on their present tracks.
func (e *Enrolment) living(o capture.Observation) (faces []*capture.Face) {
	inView := map[uint64]*lifeCheck{}
	for _, o := range o.Each() {
		c := e.checks[o.Face.Track]
		if c == nil {
			c = &lifeCheck{Check: e.Liveness(func(p api.Prompt) { e.request = p.Text })}
		}
		if inView[o.Face.Track] = c; c.status == liveness.Waiting && !o.Repeat {
			c.status = c.Observe(o)
		}
		if c.status == liveness.Alive {
			faces, e.passed = append(faces, o.Face), c.Check
		}
	}
	e.checks = inView
	return faces
}

// Samples returns the faces to keep and their texture, or advice on why there are none.
func (e *Enrolment) Samples(recogniser capture.Recogniser) (samples []enroll.Sample, texture liveness.Texture, err error) {
	if e.passed != nil {
		texture = e.passed.Texture()
	} else if e.sawFace {
		return nil, texture, fmt.Errorf("%w: the face showed no life; say hello and turn your head, or enrol a picture with --from", enroll.ErrUnusable)
	}
	samples, err = e.collector.Samples(recogniser)
	return samples, texture, err
}
