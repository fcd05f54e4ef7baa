package liveness

import (
	"slices"
	"time"

	"mien/capture"
)

// A Texture is the log-odds that a face is no print and no screen.
type Texture struct {
	Score float64
	Known bool
}

// Usual returns the median of some people's scores at one camera.
func Usual(scores []float64) Texture {
	if len(scores) == 0 {
		return Texture{}
	}
	return Texture{slices.Sorted(slices.Values(scores))[len(scores)/2], true}
}

const (
	sampleEvery = 200 * time.Millisecond
	// One frame may be blurred or badly cut, so texture is judged by fewFrames.
	fewFrames = 2
)

// A TextureLog scores some of a face's frames.
type TextureLog struct {
	Sensor capture.LifeSensor

	faces   []*capture.Face // the last few that were scored
	scores  []float64
	sampled time.Time
}

// Observe takes the next frame, and reports whether it was scored.
func (l *TextureLog) Observe(o capture.Observation) (scored bool) {
	if l.Settled() && o.Time.Sub(l.sampled) < sampleEvery || o.Flaw() != capture.Flawless {
		return false
	}
	return l.add(o.Face, o.Time)
}

func (l *TextureLog) add(face *capture.Face, now time.Time) (scored bool) {
	if l.Sensor == nil {
		return false
	}
	score, known := l.Sensor.Texture(face)
	if known {
		l.scores, l.faces, l.sampled = append(l.scores, score), last(append(l.faces, face), fewFrames), now
	}
	return known
}

// Settled reports whether there are enough scores to go by.
func (l *TextureLog) Settled() bool { return len(l.scores) >= fewFrames }

// Texture is the mean of all scores.
func (l *TextureLog) Texture() Texture { return mean(l.scores) }

// Recent is the mean of the last few.
func (l *TextureLog) Recent() Texture { return mean(last(l.scores, fewFrames)) }

// fake reports whether a print or a screen has surely been shown.
func (l *TextureLog) fake(t *Table) bool { return l.Settled() && !(l.Recent().Score >= t.Fake) }

func mean(scores []float64) (t Texture) {
	for _, score := range scores {
		t = Texture{t.Score + score/float64(len(scores)), true}
	}
	return t
}

func last[T any](items []T, count int) []T { return items[max(len(items)-count, 0):] }
