package l1

import (
	"math"
	"slices"

	"mien/solver/vec"
)

// abs and clip work on the bits, where magnitudes order as integers do. That
// spares them the branches and NaN handling of the float operations.
const signBit = 1 << 31

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ signBit) }

// clip limits the magnitude of v. What it cuts off is v, soft-thresholded.
func clip(v, limit float32) float32 {
	bits := math.Float32bits(v)
	return math.Float32frombits(min(bits&^signBit, math.Float32bits(limit)) | bits&signBit)
}

func dot(a, b []float32) float64 { return float64(vec.Dot(a, b)) }

func length(x []float32) float64 { return math.Sqrt(dot(x, x)) }

func norm1(x []float32) (sum float64) {
	for _, v := range x {
		sum += float64(abs(v))
	}
	return sum
}

// difference sets dst to a-b and returns it.
func difference(dst, a, b []float32) []float32 {
	copy(dst, a)
	vec.AddScaled(dst, -1, b)
	return dst
}

// zeros returns n zeros, in x's memory if it is large enough.
func zeros[T any](x []T, n int) []T {
	x = slices.Grow(x[:0], n)[:n]
	clear(x)
	return x
}

// largest returns the largest magnitude in x.
func largest(x []float32) float32 {
	var bits uint32
	for _, v := range x {
		bits = max(bits, math.Float32bits(v)&^signBit)
	}
	return math.Float32frombits(bits)
}

func nonzeros(x []float32) (count uint32) {
	for _, v := range x {
		count += min(1, math.Float32bits(v)&^signBit)
	}
	return count
}
