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
	lenient  bool
}

// sweeps go from the quick and likely to the slow and rare.
var sweeps = []sweep{
	{smallest: 0.17},
	{smallest: 0.15, lenient: true},
	{smallest: 0.08},
	{smallest: 0.15, tilt: 0.45},
	{smallest: 0.15, tilt: -0.45},
}

// search returns the face of highest standing, if that is above toBeat.
func (f *finder) search(s sweep, toBeat float64) (subject estimate, found bool) {
	const maxExamined = 8
	var examined []capture.Similarity
	for _, window := range f.windows(s) {
		hopeless := f.prominence(centre(window), window.Scale()*eyesInWindow) < 0.7*toBeat
		if hopeless || len(examined) == maxExamined || found && subject.doubt < slightDoubt {
			break
		}
		if slices.ContainsFunc(examined, func(other capture.Similarity) bool { return overlap(window, other) }) {
			continue
		}
		if e, isFace := f.examine(window); isFace && f.standing(e) > toBeat {
			subject, toBeat, found = e, f.standing(e), true
		}
		examined = append(examined, window)
	}
	return subject, found
}

// standing is a face's prominence, less if it is in doubt.
func (f *finder) standing(e estimate) float64 {
	return f.prominence(e.Centre(), e.EyeDistance()) * min(slightDoubt/e.doubt, 1)
}

// rival looks for another face that is clearly more prominent than the given one.
func (f *finder) rival(l capture.Landmarks) (estimate, bool) {
	toBeat := 1.25 * f.prominence(l.Centre(), l.EyeDistance())
	other, found := f.search(sweep{smallest: max(toBeat/eyesInWindow/f.shorterSide(), sweeps[0].smallest)}, toBeat)
	return other, found && cmplx.Abs(other.Centre()-l.Centre()) > l.EyeDistance()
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
	pose := capture.Similarity{Turn: turn, Shift: middle(size) - turn*middle(shrunk)}
	grey := warpGrey(shrunk, f.view, pose)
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
	centre := middle(f.picture.Rect.Size())
	return size / (1 + 2*cmplx.Abs(at-centre)/cmplx.Abs(centre))
}

func centre(window capture.Similarity) capture.Point { return window.Apply(0.5 + 0.5i) }

func overlap(a, b capture.Similarity) bool {
	return cmplx.Abs(centre(a)-centre(b))+cmplx.Abs(a.Turn-b.Turn) < 0.2*a.Scale()
}
