package capture

import (
	"image"
	"math/cmplx"
)

// A Point is x + iy in pixels, with pixel centres at whole numbers. As complex
// numbers, a turn and a change of scale are one multiplication.
type Point = complex128

// PointOf returns a pixel's centre.
func PointOf(p image.Point) Point { return complex(float64(p.X), float64(p.Y)) }

// Middle is the centre of a picture of the given size.
func Middle(size image.Point) Point { return (PointOf(size) - (1 + 1i)) / 2 }

// A Similarity turns and scales a point, then shifts it.
type Similarity struct {
	Turn, Shift complex128
}

// About returns the similarity that turns and scales around a centre.
func About(centre Point, scale, radians float64) Similarity {
	turn := cmplx.Rect(scale, radians)
	return Similarity{turn, centre - turn*centre}
}

// Centred returns the pose of an upright view around a point, with zoom pixels of the picture to each of its own.
func Centred(view image.Point, zoom float64, centre Point) Similarity {
	return Similarity{complex(zoom, 0), centre - complex(zoom, 0)*Middle(view)}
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

// Landmarks are five points of a face.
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

// Pose maps a crop's pixels to the picture's, for landmarks in the order of CropLandmarks.
func (l Landmarks) Pose() Similarity { return CropLandmarks.Onto(l) }
