// Package face finds the subject's face with Viola-Jones, follows it from frame
// to frame by its landmarks, and aligns it.
package face

import (
	"errors"
	"sync/atomic"
	"time"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/capture/dlib"
	"mien/internal/support/opencv"
)

const (
	// minContinuity is the least correlation of one face in successive frames.
	// Below it there was a cut, a slip or something in the way.
	minContinuity = 0.8
	// Landmarks cost more than motion, so a face that keeps its looks gets new ones less often.
	steadyContinuity = 0.96
	refineEvery      = 90 * time.Millisecond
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
	filter    filter

	face                                  *capture.Face // in the last frame
	glimpse                               gocv.Mat      // of that face
	seen                                  time.Time     // that frame's time
	refined, checked, confirmed, compared time.Time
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
func (t *tracker) Reset() { t.face, t.lookout, t.filter = nil, lookout{}, filter{} }

// Observe looks for the subject in the next frame.
func (t *tracker) Observe(frame *capture.Frame) capture.Observation {
	if frame.Still || frame.Time.Sub(t.seen) > maxGap {
		t.Reset()
	}
	t.seen = frame.Time
	scene := newThumbnail(&frame.Image)
	unlit := t.filter.unlit(frame, &scene, t.face)
	o := capture.Observation{Time: frame.Time, Still: frame.Still, Repeat: unlit || t.filter.repeats(frame)}
	if !unlit && (!o.Repeat || t.face == nil) {
		t.advance(frame, &scene)
	}
	if o.Face, o.Brightness = t.face, t.filter.lit.brightness(); o.Face != nil {
		o.Brightness = o.Face.Patch.Brightness()
	}
	return o
}

func (t *tracker) advance(frame *capture.Frame, scene *thumbnail) {
	f := &finder{t.cascades, t.predictor, &frame.Image, opencv.View(&frame.Image)}
	defer f.view.Close()
	if t.face != nil {
		t.face = t.follow(f)
	}
	if t.face == nil {
		t.face = t.find(f, t.lookout.plan(frame, scene))
	}
	if t.face != nil {
		_ = t.glimpse.Close()
		t.lookout, t.glimpse = lookout{}, f.glimpse(t.face.Landmarks.Pose(), 0)
	}
}

// find starts a track. It sweeps on while the best face so far is off to one side, or in doubt.
func (t *tracker) find(f *finder, plan []sweep) *capture.Face {
	var subject estimate
	toBeat := 0.0
	for _, s := range plan {
		if e, found := f.search(s, toBeat); found {
			if subject, toBeat = e, f.standing(e); toBeat > 0.8*e.EyeDistance() {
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
	t.refined, t.checked, t.confirmed, t.compared = t.seen, t.seen, t.seen, t.seen
	return face
}

// follow finds the last frame's face in this one, or returns nil.
func (t *tracker) follow(f *finder) *capture.Face {
	shift, continuity := f.motion(t.glimpse, t.face.Landmarks.Pose())
	if continuity < minContinuity {
		return nil
	}
	now := estimate{t.face.Landmarks.Moved(capture.Similarity{Turn: 1, Shift: shift}), t.face.Doubt}
	if t.seen.Sub(t.refined) >= refineEvery || continuity < steadyContinuity {
		now, t.refined = f.correct(now.Landmarks), t.seen
	}
	if now.doubt > slightDoubt && t.seen.Sub(t.checked) >= checkEvery {
		if settled, slipped := f.slip(now); slipped {
			return t.start(f, settled)
		}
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
