package liveness

import (
	"math"

	"mien/solver/vec"
)

// A warp moves the pixels of one detail to their places in another. All its
// terms but the last are a cubic, which covers whatever can be done to a photo:
// waving, tilting, bending, zooming. The last moves the nose alone, as only a
// turning head does.
type warp struct{ across, down [terms]float32 }

const (
	terms    = 11
	noseTerm = terms - 1
	// Of the face, in pixels.
	halfWidth, halfHeight = 26, 30
	middleRow             = 34
)

// basis holds each term's value at each pixel.
var basis = func() vec.Matrix {
	m := vec.NewMatrix(terms, width*height)
	for i := range m.Cols {
		column, row := float64(i%width), float64(i/width)
		x, y := (column-midline)/halfWidth, (row-middleRow)/halfHeight
		nose := math.Exp(-square((column-midline)/6)/2 - square((row-32)/6.5)/2)
		for term, value := range [terms]float64{1, x, y, x * x, x * y, y * y, x * x * x, x * x * y, x * y * y, y * y * y, nose} {
			m.Row(term)[i] = float32(value)
		}
	}
	return m
}()

func square[T float32 | float64](x T) T { return x * x }

// apply samples src at the warped pixels. Those that fall off it keep fallback's value.
func (w *warp) apply(dst, src, fallback *detail) {
	var across, down detail
	for term := range terms {
		vec.AddScaled(across[:], w.across[term], basis.Row(term))
		vec.AddScaled(down[:], w.down[term], basis.Row(term))
	}
	for i := range dst {
		var inside bool
		if dst[i], inside = src.at(float32(i%width)+across[i], float32(i/width)+down[i]); !inside {
			dst[i] = fallback[i]
		}
	}
}

// at is how far a pixel moves, the nose's own movement aside.
func (w *warp) at(column, row int) (shift complex128) {
	for term := range noseTerm {
		value := basis.Row(term)[row*width+column]
		shift += complex128(complex(w.across[term]*value, w.down[term]*value))
	}
	return shift
}

// parallax is how far the nose has moved against the face, in pixels.
func (w *warp) parallax() complex128 {
	return complex(float64(w.across[noseTerm]), float64(w.down[noseTerm]))
}

// jaw is how far the chin has dropped against the line through brow and nose, in pixels.
func (w *warp) jaw() float64 {
	const brow, nose, chin = 16, 36, 62
	drop := func(row int) float64 { return imag(w.at(width/2, row)) }
	return drop(chin) - drop(nose) - (drop(nose)-drop(brow))*(chin-nose)/(nose-brow)
}

// strain is how far the warp squeezes or shears the face, as a share of its size.
func (w *warp) strain() float64 {
	squeeze, shear := w.across[1]/halfWidth-w.down[2]/halfHeight, w.across[2]/halfHeight+w.down[1]/halfWidth
	return math.Hypot(float64(squeeze), float64(shear))
}
