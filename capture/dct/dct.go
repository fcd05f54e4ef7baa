// Package dct computes DCTmod2xy features: Sanderson and Paliwal's DCTmod2 for
// each block of a face, and the block's position.
package dct

import (
	"math"

	"mien/capture"
	"mien/solver/vec"
)

const (
	blockSide = 8
	blockStep = 4
	across    = (capture.PatchWidth-blockSide)/blockStep + 1
	down      = (capture.PatchHeight-blockSide)/blockStep + 1

	coefficients = 15 // the first in zig-zag order
	replaced     = 3  // of those, the ones that light changes most give way to their deltas

	// Blocks is the number of feature vectors in a face.
	Blocks = across * down
	// Dim is the length of a feature vector.
	Dim = coefficients + replaced + 2
)

// basis takes a block's pixels to its orthonormal DCT-II coefficients.
var basis = func() *vec.Factor {
	wave := func(frequency, at int) float64 {
		if frequency == 0 {
			return math.Sqrt(1. / blockSide)
		}
		return math.Sqrt(2./blockSide) * math.Cos(math.Pi*float64((2*at+1)*frequency)/(2*blockSide))
	}
	var functions vec.Matrix
	for diagonal := 0; functions.Rows < coefficients; diagonal++ {
		for i := range diagonal + 1 {
			u, v := i, diagonal-i
			if diagonal%2 == 1 {
				u, v = v, u
			}
			function := make([]float32, blockSide*blockSide)
			for at := range function {
				function[at] = float32(wave(u, at%blockSide) * wave(v, at/blockSide))
			}
			functions.Append(function)
		}
	}
	return vec.NewTransposedFactor(functions)
}()

// An Extractor holds the memory that extraction needs. The zero value is ready.
type Extractor struct {
	equalized       capture.Patch
	blocks, spectra vec.Matrix
}

// Extract replaces dst with the features of some faces, one block a row. Each
// feature has mean 0 and variance 1 over each face, so that a frame's statistics
// do not depend on other frames. It reports false if a face is not finite.
func (e *Extractor) Extract(dst *vec.Matrix, faces ...*capture.Patch) bool {
	dst.Reset(len(faces)*Blocks, Dim)
	for i, face := range faces {
		if !vec.Finite(face[:]) {
			return false
		}
		face.Equalize(&e.equalized)
		e.transform()
		features := dst.Slice(i*Blocks, (i+1)*Blocks)
		for block := range Blocks {
			e.describe(features.Row(block), block%across, block/across)
		}
		standardize(features)
	}
	return true
}

func (e *Extractor) transform() {
	e.blocks.Reset(Blocks, blockSide*blockSide)
	for i := range Blocks {
		corner := e.equalized[blockStep*(i/across*capture.PatchWidth+i%across):]
		for line := range blockSide {
			copy(e.blocks.Row(i)[line*blockSide:][:blockSide], corner[line*capture.PatchWidth:])
		}
	}
	e.spectra.Reset(Blocks, coefficients)
	vec.MulAdd(e.spectra, e.blocks, basis)
}

func (e *Extractor) describe(dst []float32, x, y int) {
	left, right := e.spectrum(x-1, y), e.spectrum(x+1, y)
	above, below := e.spectrum(x, y-1), e.spectrum(x, y+1)
	for i := range replaced {
		dst[2*i], dst[2*i+1] = (right[i]-left[i])/2, (below[i]-above[i])/2
	}
	copy(dst[2*replaced:], e.spectrum(x, y)[replaced:])
	dst[Dim-2], dst[Dim-1] = float32(x), float32(y)
}

// spectrum replicates the blocks at the edge.
func (e *Extractor) spectrum(x, y int) []float32 {
	return e.spectra.Row(min(max(y, 0), down-1)*across + min(max(x, 0), across-1))
}

func standardize(features vec.Matrix) {
	const varianceFloor = 1e-2 // a blank face must not have its rounding errors blown up
	var mean, scale [Dim]float32
	for i := range Blocks {
		vec.AddScaled(mean[:], 1./Blocks, features.Row(i))
	}
	for i := range Blocks {
		row := (*[Dim]float32)(features.Row(i))
		for j := range row {
			row[j] -= mean[j]
			scale[j] += row[j] * row[j] / Blocks
		}
	}
	for j, variance := range scale {
		scale[j] = float32(1 / math.Sqrt(float64(max(variance, varianceFloor))))
	}
	for i := range Blocks {
		row := (*[Dim]float32)(features.Row(i))
		for j := range row {
			row[j] *= scale[j]
		}
	}
}
