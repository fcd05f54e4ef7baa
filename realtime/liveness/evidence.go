package liveness

import (
	"cmp"
	"math"
	"slices"
	"time"

	"mien/capture"
	"mien/solver/boost"
)

const (
	// A sign of life must show for evidenceSpan. Nothing goes by fewer than evidenceFrames: a glitch is shorter.
	evidenceSpan   = 400 * time.Millisecond
	evidenceFrames = 4
	// surest bounds one frame's log-odds, so that it cannot carry the others.
	surest = 8
	// leastStir, in pixels of a detail map, is more than noise moves a picture, and less than anybody keeps still.
	leastStir = 0.15
)

// Evidence gathers the log-odds of life in one face's movements. It is minus
// infinity while they are too few, and for one picture that is repeated.
type Evidence struct {
	recent  []scored
	total   float64
	count   int
	stirred bool
}

type scored struct {
	capture.Observation
	score float64
}

// Add takes a frame's movement, which is nil if it could not be measured.
func (e *Evidence) Add(o capture.Observation, movement *Movement, model boost.Model) {
	if movement == nil {
		e.Interrupt()
		return
	}
	score := min(max(model.Score(movement.Values()), -surest), surest)
	e.recent, e.total, e.count = append(e.recent, scored{o, score}), e.total+score, e.count+1
	e.stirred = e.stirred || movement.Travel >= leastStir
	for len(e.recent) > evidenceFrames && o.Time.Sub(e.recent[1].Time) >= evidenceSpan {
		e.recent = e.recent[1:]
	}
}

// Interrupt makes the recent evidence start afresh.
func (e *Evidence) Interrupt() { e.recent = nil }

// Overall is the mean of all frames. Even a quiet face is less rigid than a picture.
func (e *Evidence) Overall() float64 {
	if !e.stirred || e.count < evidenceFrames {
		return math.Inf(-1)
	}
	return e.total / float64(e.count)
}

// Recent is the mean of the last frames, in which a sign of life stands out.
func (e *Evidence) Recent() (mean float64) {
	if n := len(e.recent); !e.stirred || n < evidenceFrames || e.recent[n-1].Time.Sub(e.recent[0].Time) < evidenceSpan {
		return math.Inf(-1)
	}
	for _, frame := range e.recent {
		mean += frame.score / float64(len(e.recent))
	}
	return mean
}

// witnesses are the recent frames that showed most life, one from each half.
func (e *Evidence) witnesses() (faces []*capture.Face) {
	for half := range slices.Chunk(e.recent, (len(e.recent)+1)/2) {
		faces = append(faces, slices.MaxFunc(half, func(a, b scored) int { return cmp.Compare(a.score, b.score) }).Face)
	}
	return faces
}
