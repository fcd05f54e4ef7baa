package violajones

import (
	"cmp"
	"image"
	"math/cmplx"
	"slices"

	"mien/capture"
	"mien/capture/warp"
)

// eyesInWindow is the eye distance as a share of the cascade's window.
const eyesInWindow = 0.37

// A sweep is one way to search a frame.
type sweep struct {
	// smallest is the least face looked for, as a share of the frame's shorter side.
	smallest float64
	tilt     float64
	lenient  bool
}

// sweeps go from the quick and likely to the slow and rare, level by level.
var sweeps = [][]sweep{
	{{smallest: 0.17}, {smallest: 0.15, lenient: true}},
	{{smallest: 0.08}},
	{{smallest: 0.15, tilt: 0.45}, {smallest: 0.15, tilt: -0.45}},
	{{smallest: 0.03}},
}

// search examines the most prominent windows, and returns those that are faces.
func (f *finder) search(s sweep) (faces []estimate) {
	const maxExamined = 8
	var examined []capture.Similarity
	for _, window := range f.windows(s) {
		within := func(e estimate) bool { return cmplx.Abs(e.Centre()-centre(window)) < eyeDistance(e.Landmarks) }
		if slices.ContainsFunc(faces, within) || slices.ContainsFunc(examined, func(other capture.Similarity) bool { return overlap(window, other) }) {
			continue
		}
		if e, isFace := f.examine(window); isFace {
			faces = append(faces, e)
		}
		if examined = append(examined, window); len(examined) == maxExamined {
			break
		}
	}
	return faces
}

// windows runs the cascade on a shrunken frame, and puts the most prominent window first.
func (f *finder) windows(s sweep) []capture.Similarity {
	const margin = 6 // so that a face may fill the picture, or reach past its edge
	const maxWidth = 1000
	cascade := &f.cascades.strict
	if s.lenient {
		cascade = &f.cascades.lenient
	}
	size := f.picture.Rect.Size()
	zoom := max(s.smallest*f.shorterSide(), minEyeDistance/eyesInWindow) / cascade.window
	zoom = max(zoom, float64(max(size.X, size.Y))/maxWidth)
	shrunk := image.Pt(int(float64(size.X)/zoom)+2*margin, int(float64(size.Y)/zoom)+2*margin)
	turn := cmplx.Rect(zoom, s.tilt)
	pose := capture.Similarity{Turn: turn, Shift: capture.Middle(size) - turn*capture.Middle(shrunk)}
	grey := warp.Grey(shrunk, f.picture, pose)
	defer grey.Close()

	windows := cascade.windows(grey, 1.15, 0, 0)
	for i, window := range windows {
		windows[i] = pose.After(window)
	}
	slices.SortFunc(windows, func(a, b capture.Similarity) int {
		return cmp.Compare(f.prominence(centre(b), b.Scale()), f.prominence(centre(a), a.Scale()))
	})
	return windows
}

func (f *finder) shorterSide() float64 { return float64(min(f.picture.Rect.Dx(), f.picture.Rect.Dy())) }

// prominence is a face's size, less for one near the edge.
func (f *finder) prominence(at capture.Point, size float64) float64 {
	centre := capture.Middle(f.picture.Rect.Size())
	return size / (1 + 2*cmplx.Abs(at-centre)/cmplx.Abs(centre))
}

func centre(window capture.Similarity) capture.Point { return window.Apply(0.5 + 0.5i) }

func overlap(a, b capture.Similarity) bool {
	return cmplx.Abs(centre(a)-centre(b))+cmplx.Abs(a.Turn-b.Turn) < 0.2*a.Scale()
}
