package capture

import "math/cmplx"

// A Point is x + iy in pixels, with pixel centres at whole numbers. As complex
// numbers, a turn and a change of scale are one multiplication.
type Point = complex128

// A Similarity turns and scales a point, then shifts it.
type Similarity struct {
	Turn, Shift complex128
}

// About returns the similarity that turns and scales around a centre.
func About(centre Point, scale, radians float64) Similarity {
	turn := cmplx.Rect(scale, radians)
	return Similarity{turn, centre - turn*centre}
}

// Apply maps a point.
func (s Similarity) Apply(p Point) Point { return s.Turn*p + s.Shift }

// After returns the similarity that applies first, and then s.
func (s Similarity) After(first Similarity) Similarity {
	return Similarity{s.Turn * first.Turn, s.Apply(first.Shift)}
}

// Inverse undoes s.
func (s Similarity) Inverse() Similarity { return Similarity{1 / s.Turn, -s.Shift / s.Turn} }

// Scale is the factor by which s stretches lengths.
func (s Similarity) Scale() float64 { return cmplx.Abs(s.Turn) }

// Affine returns s as the two rows of an affine matrix.
func (s Similarity) Affine() [6]float64 {
	return [6]float64{real(s.Turn), -imag(s.Turn), real(s.Shift), imag(s.Turn), real(s.Turn), imag(s.Shift)}
}

// Landmarks are the outer and inner corner of the eye on the picture's right,
// the same of the other eye, and the base of the nose.
type Landmarks [5]Point

// Onto returns the similarity that takes l closest to target, by least squares.
func (l Landmarks) Onto(target Landmarks) Similarity {
	from, to := l.Centre(), target.Centre()
	var product, spread complex128
	for i, p := range l {
		product += (target[i] - to) * cmplx.Conj(p-from)
		spread += (p - from) * cmplx.Conj(p-from)
	}
	turn := product / spread
	return Similarity{turn, to - turn*from}
}

// Moved returns the landmarks mapped by s.
func (l Landmarks) Moved(s Similarity) Landmarks {
	for i, p := range l {
		l[i] = s.Apply(p)
	}
	return l
}

// Centre is the mean of the landmarks.
func (l Landmarks) Centre() Point { return (l[0] + l[1] + l[2] + l[3] + l[4]) / 5 }

// Pose maps a crop's pixels to those of the frame that the landmarks are in.
func (l Landmarks) Pose() Similarity { return CropLandmarks.Onto(l) }

// EyeDistance is the number of pixels between the centres of the eyes.
func (l Landmarks) EyeDistance() float64 { return cmplx.Abs(l.eyeLine()) }

// Yaw is how far the nose lies to the picture's right of the middle of the
// eyes, in eye distances: about 0.1 for every 15 degrees that the head turns.
func (l Landmarks) Yaw() float64 { return real((l[4] - l.BetweenEyes()) / l.eyeLine()) }

// BetweenEyes is the middle of the eyes' corners.
func (l Landmarks) BetweenEyes() Point { return (l[0] + l[1] + l[2] + l[3]) / 4 }

func (l Landmarks) eyeLine() Point { return (l[0] + l[1] - l[2] - l[3]) / 2 }
