// Package face loads the pretrained models, and follows every near face from frame to frame.
package face

import (
	"cmp"
	"image"
	"math"
	"math/cmplx"
	"slices"
	"time"

	"mien/capture"
	"mien/capture/bundle"
)

const (
	// maxGap is the longest time between frames that a track bridges.
	maxGap   = time.Second
	maxFaces = 4
	// A face is near if it is at least this prominent, against the most prominent one.
	nearShare = 0.5
	// minEyeDistance, in pixels, is the smallest face worth following.
	minEyeDistance = 12
	maxTilt        = math.Pi / 3
)

type tracker struct {
	capture.Detector
	cover   bundle.Cover
	lookout lookout
	filter  filter

	tracks []*track  // the most prominent first
	seen   time.Time // the last frame's time
}

// Close frees what OpenCV holds.
func (t *tracker) Close() error {
	t.Reset()
	return t.Detector.Close()
}

// Reset ends all tracks.
func (t *tracker) Reset() {
	t.keep(func(*track) bool { return false })
	t.lookout, t.filter = lookout{}, filter{}
}

// Observe finds the faces in the next frame.
func (t *tracker) Observe(frame *capture.Frame) capture.Observation {
	gap := frame.Time.Sub(t.seen)
	if frame.Still || gap > maxGap {
		t.Reset()
	}
	t.seen = frame.Time
	scene := newThumbnail(&frame.Image)
	unlit := t.filter.unlit(frame, &scene, t.observation().Face)
	repeat := unlit || t.filter.repeats(frame)
	if frame.Still {
		t.searchAll(frame)
	} else if !unlit && (!repeat || len(t.tracks) == 0) {
		t.advance(frame, &scene, gap)
	}
	o := t.observation()
	if o.Time, o.Still, o.Repeat = frame.Time, frame.Still, repeat; o.Face == nil {
		o.Brightness = t.filter.lit.brightness()
	}
	return o
}

func (t *tracker) observation() (o capture.Observation) {
	for _, track := range t.tracks {
		if o.Face == nil {
			o.Face, o.Brightness = track.face, track.face.Brightness
		} else {
			o.Others = append(o.Others, track.face)
		}
	}
	return o
}

// searchAll goes from level to level until one shows a face.
func (t *tracker) searchAll(frame *capture.Frame) {
	for level, sweeps := range t.Sweeps(frame.Image.Rect.Size()) {
		for sweep := range sweeps {
			t.search(frame, level, sweep)
		}
		if t.rank(); len(t.tracks) > 0 && t.tracks[0].face.Quality > 0 && !t.tracks[0].face.AtEdge {
			return
		}
	}
}

func (t *tracker) advance(frame *capture.Frame, scene *thumbnail, gap time.Duration) {
	size, followed := frame.Image.Rect.Size(), len(t.tracks)
	t.keep(func(track *track) bool {
		return track.follow(t.Detector, frame, gap) && plausible(track.face.Detection, size)
	})
	if len(t.tracks) < followed {
		t.lookout = lookout{}
	}
	if level, sweep, due := t.lookout.next(frame.Time, scene, t.Sweeps(size), len(t.tracks) > 0); due {
		t.search(frame, level, sweep)
	}
	t.rank()
}

// search starts a track for each face that has none.
func (t *tracker) search(frame *capture.Frame, level, sweep int) {
	for _, found := range t.Search(&frame.Image, level, sweep) {
		if slices.ContainsFunc(t.tracks, func(track *track) bool { return overlap(track.face.Detection, found) }) {
			continue
		}
		if frame.Still {
			found = t.Align(&frame.Image, found)
		}
		if plausible(found, frame.Image.Rect.Size()) {
			t.tracks = append(t.tracks, newTrack(frame, found, t.cover))
		}
	}
}

// rank keeps the near faces, and of two tracks that have met, the more prominent.
func (t *tracker) rank() {
	slices.SortStableFunc(t.tracks, func(a, b *track) int { return cmp.Compare(b.standing(), a.standing()) })
	var kept []*track
	t.keep(func(next *track) bool {
		met := slices.ContainsFunc(kept, func(other *track) bool { return overlap(other.face.Detection, next.face.Detection) })
		if met || len(kept) == maxFaces || len(kept) > 0 && next.face.Prominence < nearShare*kept[0].face.Prominence {
			return false
		}
		kept = append(kept, next)
		return true
	})
}

// keep ends the other tracks.
func (t *tracker) keep(kept func(*track) bool) {
	t.tracks = slices.DeleteFunc(t.tracks, func(track *track) bool {
		if kept(track) {
			return false
		}
		_ = track.glimpse.Close()
		return true
	})
}

func overlap(a, b capture.Detection) bool {
	return cmplx.Abs(a.Centre()-b.Centre()) < max(a.EyeDistance(), b.EyeDistance())
}

// plausible reports whether a detection can be a face that is in the picture.
func plausible(d capture.Detection, size image.Point) bool {
	centre := image.Pt(int(real(d.Centre())), int(imag(d.Centre())))
	return centre.In(image.Rectangle{Max: size}) && d.EyeDistance() >= minEyeDistance && math.Abs(cmplx.Phase(d.Pose.Turn)) < maxTilt
}
