package face

import (
	"cmp"
	"image"
	"math/cmplx"
	"slices"

	"mien/capture"
)

// eyesInWindow is the eye distance as a share of the cascade's window.
const eyesInWindow = 0.37

// A sweep is one way to search a frame.
type sweep struct {
	// smallest is the least face looked for, as a share of the frame's shorter side.
	smallest float64
	tilt     float64
}

// sweeps go from the quick and likely to the slow and rare.
var sweeps = []sweep{{0.17, 0}, {0.08, 0}, {0.15, 0.45}, {0.15, -0.45}}

// search returns the subject: the face that is largest and nearest the centre.
func (f *finder) search(s sweep) (subject estimate, found bool) {
	const maxExamined = 8
	var examined []capture.Similarity
	for _, window := range f.windows(s) {
		if slices.ContainsFunc(examined, func(other capture.Similarity) bool { return overlap(window, other) }) {
			continue
		}
		if subject, found = f.examine(window); found || len(examined) == maxExamined {
			break
		}
		examined = append(examined, window)
	}
	return subject, found
}

// rival looks for another face that is clearly more prominent than the given one.
func (f *finder) rival(l capture.Landmarks) (estimate, bool) {
	const lead = 1.25
	toBeat := lead * f.prominence(l.Centre(), l.EyeDistance())
	other, found := f.search(sweep{smallest: max(toBeat/eyesInWindow/f.shorterSide(), sweeps[0].smallest)})
	apart := cmplx.Abs(other.Centre()-l.Centre()) > l.EyeDistance()
	return other, found && apart && f.prominence(other.Centre(), other.EyeDistance()) > toBeat
}

// windows runs the cascade on a shrunken frame, and puts the most prominent window first.
func (f *finder) windows(s sweep) []capture.Similarity {
	const margin = 6 // so that a face may fill the picture, or reach past its edge
	const maxWidth = 1000
	size := f.picture.Rect.Size()
	zoom := max(s.smallest*f.shorterSide(), minEyeDistance/eyesInWindow) / cascadeWindow
	zoom = max(zoom, float64(max(size.X, size.Y))/maxWidth)
	shrunk := image.Pt(int(float64(size.X)/zoom)+2*margin, int(float64(size.Y)/zoom)+2*margin)
	turn := cmplx.Rect(zoom, s.tilt)
	pose := capture.Similarity{Turn: turn, Shift: middle(size) - turn*middle(shrunk)}
	grey := warpGrey(shrunk, f.view, pose)
	defer grey.Close()

	windows := f.cascade.windows(grey, 1.15, 0, 0)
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
	centre := middle(f.picture.Rect.Size())
	return size / (1 + 2*cmplx.Abs(at-centre)/cmplx.Abs(centre))
}

func centre(window capture.Similarity) capture.Point { return window.Apply(0.5 + 0.5i) }

func overlap(a, b capture.Similarity) bool {
	return cmplx.Abs(centre(a)-centre(b))+cmplx.Abs(a.Turn-b.Turn) < 0.2*a.Scale()
}
