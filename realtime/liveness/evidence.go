package liveness

import (
	"cmp"
	"math"
	"slices"
	"time"

	"mien/capture"
)

const (
	// Life must show for evidenceSpan, and in evidenceFrames: a glitch is shorter.
	evidenceSpan   = 400 * time.Millisecond
	evidenceFrames = 4
	// surest bounds one frame's log-odds, so that it cannot carry the others.
	surest = 8
)

// Evidence holds the scores of the last frames.
type Evidence struct {
	frames []scored
}

type scored struct {
	at    time.Time
	score float64
	face  *capture.Face
}

// Add takes a frame's score, and returns the mean of the last ones. That is minus infinity while they are too few.
func (e *Evidence) Add(at time.Time, score float64, face *capture.Face) (mean float64) {
	e.frames = append(e.frames, scored{at, min(max(score, -surest), surest), face})
	for len(e.frames) > evidenceFrames && at.Sub(e.frames[1].at) >= evidenceSpan {
		e.frames = e.frames[1:]
	}
	if len(e.frames) < evidenceFrames || at.Sub(e.frames[0].at) < evidenceSpan {
		return math.Inf(-1)
	}
	for _, frame := range e.frames {
		mean += frame.score / float64(len(e.frames))
	}
	return mean
}

// witnesses are the frames that showed most life, in each half of the span.
func (e *Evidence) witnesses() (faces []*capture.Face) {
	for half := range slices.Chunk(e.frames, (len(e.frames)+1)/2) {
		faces = append(faces, slices.MaxFunc(half, func(a, b scored) int { return cmp.Compare(a.score, b.score) }).face)
	}
	return faces
}
