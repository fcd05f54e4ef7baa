package dlib

import "mien/solver/vec"

// Winograd's F(4, 3) gets four outputs of a three-tap filter from six products
// in place of twelve. We use it down the picture only, where each of its sums
// runs over a whole line of pixels.
var (
	winogradInput  = [6][6]float32{{4, 0, -5, 0, 1, 0}, {0, -4, -4, 1, 1, 0}, {0, 4, -4, -1, 1, 0}, {0, -2, -1, 2, 1, 0}, {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1}}
	winogradFilter = [6][3]float32{{1. / 4, 0, 0}, {-1. / 6, -1. / 6, -1. / 6}, {-1. / 6, 1. / 6, -1. / 6}, {1. / 24, 1. / 12, 1. / 6}, {1. / 24, -1. / 12, 1. / 6}, {0, 0, 1}}
	winogradOutput = [4][6]float32{{1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}}
)

// A winograd is a 3x3 convolution at stride 1.
type winograd struct {
	filters [len(winogradFilter)]*vec.Factor // each three pixels wide and one high
	bias    []float32
}

func newWinograd(filters vec.Matrix, bias []float32) *winograd {
	w, width := &winograd{bias: bias}, filters.Cols/3
	for k, weights := range winogradFilter {
		mixed := vec.NewMatrix(filters.Rows, width)
		for i := range filters.Rows {
			for y, weight := range weights {
				vec.AddScaled(mixed.Row(i), weight, filters.Row(i)[y*width:][:width])
			}
		}
		w.filters[k] = vec.NewTransposedFactor(mixed)
	}
	return w
}

func (w *winograd) apply(dst, src *tensor, scratch *[2]vec.Matrix) {
	dst.fill(src.side, w.bias)
	// The mixed lines lie end to end, a blank pixel before and after each.
	bands, pitch := (src.side+3)/4, src.side+1
	lines, products := &scratch[0], &scratch[1]
	for k, filters := range w.filters {
		lines.Reset(bands*pitch+1, src.Cols)
		for band := range bands {
			for i, weight := range winogradInput[k] {
				if y := 4*band + i - 1; weight != 0 && y >= 0 && y < src.side {
					vec.AddScaled(lines.Data[(band*pitch+1)*src.Cols:], weight, src.line(y))
				}
			}
		}
		products.Reset(lines.Rows-2, dst.Cols)
		vec.MulAddRuns(*products, *lines, filters)
		for y := range dst.side {
			if weight := winogradOutput[y%4][k]; weight != 0 {
				vec.AddScaled(dst.line(y), weight, products.Slice(y/4*pitch, y/4*pitch+dst.side).Data)
			}
		}
	}
}
