// Package face finds the subject's face with Viola-Jones, follows it from frame
// to frame by its landmarks, and aligns it.
package face

import (
	"errors"
	"math"
	"sync/atomic"
	"time"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/capture/dlib"
	"mien/internal/opencv"
)

const (
	// minContinuity is the least correlation of one face in successive frames.
	// Below it there was a cut, a slip or something in the way.
	minContinuity = 0.8
	// trustedDoubt is the scatter at which fresh landmarks count for half.
	trustedDoubt = 0.015
	// maxGap is the longest time between frames that a track bridges.
	maxGap = time.Second
	// A track is checked this often, and ends when it has failed for this long.
	checkEvery     = 200 * time.Millisecond
	maxUnconfirmed = 1500 * time.Millisecond
	// rivalEvery is how often a track gives way to a more prominent face.
	rivalEvery = 600 * time.Millisecond
)

// lastTrack numbers tracks across trackers, so that no two share a number.
var lastTrack atomic.Uint64

type tracker struct {
	cascades  *cascades
	predictor *dlib.Predictor
	lookout   lookout
	repeats   repeats

	face                         *capture.Face // in the last frame
	glimpse                      gocv.Mat      // of that face
	seen                         time.Time     // that frame's time
	checked, confirmed, compared time.Time
}

// NewTracker returns a tracker with cascades of its own, since OpenCV's cannot be shared.
func (m *Models) NewTracker() (capture.Tracker, error) {
	cascades, err := loadCascades(m.dir)
	if err != nil {
		return nil, err
	}
	return &tracker{cascades: cascades, predictor: m.predictor, glimpse: gocv.NewMat()}, nil
}

// Close frees what OpenCV holds.
func (t *tracker) Close() error { return errors.Join(t.cascades.Close(), t.glimpse.Close()) }

// Reset ends the track.
func (t *tracker) Reset() { t.face, t.lookout, t.repeats = nil, lookout{}, repeats{} }

// Observe looks for the subject in the next frame.
func (t *tracker) Observe(frame *capture.Frame) capture.Observation {
	f := &finder{t.cascades, t.predictor, &frame.Image, opencv.View(&frame.Image)}
	defer f.view.Close()

	if frame.Still || frame.Time.Sub(t.seen) > maxGap {
		t.Reset()
	}
	t.seen = frame.Time
	repeat := t.repeats.check(frame)
	if t.face != nil && !repeat {
		t.face = t.follow(f)
	}
	observation := capture.Observation{Time: frame.Time, Still: frame.Still, Repeat: repeat}
	if t.face == nil {
		var plan []sweep
		plan, observation.Brightness = t.lookout.plan(frame)
		t.face = t.find(f, plan)
	}
	if t.face != nil {
		_ = t.glimpse.Close()
		t.lookout, t.glimpse = lookout{}, f.glimpse(t.face.Landmarks.Pose(), 0)
		observation.Face, observation.Brightness = t.face, t.face.Patch.Brightness()
	}
	return observation
}

// find starts a track. It sweeps on while the best face so far is off to one side.
func (t *tracker) find(f *finder, plan []sweep) *capture.Face {
	var subject estimate
	toBeat := 0.0
	for _, s := range plan {
		if e, found := f.search(s, toBeat); found {
			if subject, toBeat = e, f.prominence(e.Centre(), e.EyeDistance()); toBeat > 0.8*e.EyeDistance() {
				break
			}
		}
	}
	if toBeat == 0 {
		return nil
	}
	return t.start(f, subject)
}

func (t *tracker) start(f *finder, subject estimate) *capture.Face {
	face := f.align(subject)
	face.Track = lastTrack.Add(1)
	t.checked, t.confirmed, t.compared = t.seen, t.seen, t.seen
	return face
}

// follow finds the last frame's face in this one, or returns nil.
func (t *tracker) follow(f *finder) *capture.Face {
	shift, continuity := f.motion(t.glimpse, t.face.Landmarks.Pose())
	if continuity < minContinuity {
		return nil
	}
	carried := t.face.Landmarks.Moved(capture.Similarity{Turn: 1, Shift: shift})
	now := f.refine(carried, 2)
	// The more the estimates scatter, the less they may correct the motion.
	trust := complex(1/(1+math.Pow(now.doubt/trustedDoubt, 2)), 0)
	for i, p := range carried {
		now.Landmarks[i] = p + trust*(now.Landmarks[i]-p)
	}
	if !f.plausible(now.Landmarks) || !t.stillAFace(f, now) {
		return nil
	}
	if t.seen.Sub(t.compared) >= rivalEvery {
		t.compared = t.seen
		if rival, found := f.rival(now.Landmarks); found {
			return t.start(f, rival)
		}
	}
	face := f.align(now)
	face.Track = t.face.Track
	return face
}

// stillAFace keeps a track from drifting onto the background. It bears for a
// while with a head that is turned too far for the cascade.
func (t *tracker) stillAFace(f *finder, e estimate) bool {
	if t.seen.Sub(t.checked) >= checkEvery {
		t.checked = t.seen
		if e.doubt < slightDoubt || f.votes(&t.cascades.strict, e.Landmarks) > 0 {
			t.confirmed = t.seen
		}
	}
	return t.seen.Sub(t.confirmed) <= maxUnconfirmed
}
