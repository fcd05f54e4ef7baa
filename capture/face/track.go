package face

import (
	"math/cmplx"
	"sync/atomic"
	"time"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/capture/bundle"
	"mien/capture/warp"
)

const (
	// minContinuity is the least correlation of one face in successive frames.
	// Below it there was a cut, a slip or something in the way.
	minContinuity = 0.8
	// A turning head changes more between frames that are slowGap apart, so there less is enough.
	minSlowContinuity, slowGap = 0.7, 75 * time.Millisecond
	// Landmarks cost more than motion, so a face that keeps its looks gets new ones less often.
	steadyContinuity = 0.96
	detectEvery      = 90 * time.Millisecond
	// maxUnconfirmed is how long a track bears with a head that is turned too far for the detector.
	maxUnconfirmed = 1500 * time.Millisecond
)

// lastTrack numbers tracks across trackers, so that no two share a number.
var lastTrack atomic.Uint64

// A track is one face, for as long as it is followed without a break.
type track struct {
	number              uint64
	cover               bundle.Cover
	face                *capture.Face // in the last frame
	glimpse             gocv.Mat      // of that face
	detected, confirmed time.Time
}

func newTrack(frame *capture.Frame, found capture.Detection, cover bundle.Cover) *track {
	t := &track{number: lastTrack.Add(1), cover: cover, glimpse: gocv.NewMat(), detected: frame.Time, confirmed: frame.Time}
	t.place(frame, found)
	return t
}

// follow finds the last frame's face in this one, if it is there.
func (t *track) follow(detector capture.Detector, frame *capture.Frame, gap time.Duration) bool {
	now := t.face.Detection
	shift, continuity := motion(&frame.Image, t.glimpse, now.Pose)
	if continuity < minSlowContinuity || continuity < minContinuity && gap < slowGap {
		return false
	}
	if now.Pose.Shift += shift; frame.Time.Sub(t.detected) >= detectEvery || continuity < steadyContinuity {
		var confirmed bool
		if now, confirmed = detector.Follow(&frame.Image, now); confirmed {
			t.confirmed = frame.Time
		}
		t.detected = frame.Time
	}
	t.place(frame, now)
	return frame.Time.Sub(t.confirmed) <= maxUnconfirmed
}

// place cuts the face out.
func (t *track) place(frame *capture.Frame, d capture.Detection) {
	const eyesAcross = 2.2 // a face is that many eye distances wide
	size := frame.Image.Rect.Size()
	x, width, middle := real(d.Centre()), float64(size.X), capture.Middle(size)
	t.face = capture.NewFace(d, warp.Crop(&frame.Image, d.Pose))
	t.face.Track, t.face.Covered = t.number, t.cover.Score(t.face.Crop.CoverSigns()) > 0
	t.face.Surroundings = surroundings(&frame.Image, d)
	t.face.Size = eyesAcross * d.EyeDistance() / max(width, float64(size.Y))
	t.face.Prominence = t.face.Size / (1 + 2*cmplx.Abs(d.Centre()-middle)/cmplx.Abs(middle))
	t.face.AtEdge = min(x, width-x) < min(width/5, d.EyeDistance())
	_ = t.glimpse.Close()
	t.glimpse = glimpse(&frame.Image, d.Pose, 0)
}

// standing is the face's prominence, less if the detector doubts it.
func (t *track) standing() float64 { return t.face.Prominence * min(0.5+2*t.face.Quality, 1) }
