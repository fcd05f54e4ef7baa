// Package vec holds the float32 kernels under mien's hot loops. Each has a
// portable version, and one in assembly for amd64 (AVX2) and for arm64 (NEON)
// that is tested against it. The build tag purego turns the assembly off.
package vec

import "math"

// lanes is how many elements the assembly takes at a time. The rest of a
// vector goes to the portable code.
const lanes = 16

// bulk returns how many of n elements the assembly handles.
func bulk(n int) int {
	if !accelerated {
		return 0
	}
	return n &^ (lanes - 1)
}

// Dot returns the inner product of a and the start of b.
func Dot(a, b []float32) (sum float32) {
	b = b[:len(a)]
	n := bulk(len(a))
	if n > 0 {
		sum = dot(&a[0], &b[0], n)
	}
	return sum + dotPortable(a[n:], b[n:])
}

// DotBytes is Dot for two vectors from Quantize, which never gives -128. It
// cannot overflow on up to 1<<17 elements.
func DotBytes(a, b []int8) (sum int32) {
	b = b[:len(a)]
	n := bulk(len(a))
	if n > 0 {
		sum = dotBytes(&a[0], &b[0], n)
	}
	for i := n; i < len(a); i++ {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}

// AddScaled adds alpha times x to the start of dst.
func AddScaled(dst []float32, alpha float32, x []float32) {
	dst = dst[:len(x)]
	n := bulk(len(x))
	if n > 0 {
		addScaled(&dst[0], alpha, &x[0], n)
	}
	addScaledPortable(dst[n:], alpha, x[n:])
}

// AddScaledInt8 is AddScaled for a quantised x.
func AddScaledInt8(dst []float32, alpha float32, x []int8) {
	dst = dst[:len(x)]
	n := bulk(len(x))
	if n > 0 {
		addScaledInt8(&dst[0], alpha, &x[0], n)
	}
	addScaledPortable(dst[n:], alpha, x[n:])
}

// AddScaledDot is AddScaled(dst, alpha, x) and then Dot(dst, next), in one
// pass: the update is done while next is on its way from memory.
func AddScaledDot(dst []float32, alpha float32, x, next []float32) (sum float32) {
	dst, next = dst[:len(x)], next[:len(x)]
	n := bulk(len(x))
	if n > 0 {
		sum = addScaledDot(&dst[0], alpha, &x[0], &next[0], n)
	}
	addScaledPortable(dst[n:], alpha, x[n:])
	return sum + dotPortable(dst[n:], next[n:])
}

// Max raises each element of dst to the matching one of x, where that is
// larger. What comes of a NaN depends on the processor.
func Max(dst, x []float32) {
	dst = dst[:len(x)]
	n := bulk(len(x))
	if n > 0 {
		maximum(&dst[0], &x[0], n)
	}
	for i := n; i < len(x); i++ {
		dst[i] = max(dst[i], x[i])
	}
}

// Scale multiplies x by alpha.
func Scale(x []float32, alpha float32) {
	for i := range x {
		x[i] *= alpha
	}
}

// Norm returns the length of x.
func Norm(x []float32) float32 {
	return float32(math.Sqrt(float64(Dot(x, x))))
}

// Normalize scales x to unit length. A zero vector stays zero.
func Normalize(x []float32) {
	if norm := Norm(x); norm > 0 {
		Scale(x, 1/norm)
	}
}

// Finite reports whether x is free of NaNs, infinities and values whose squares overflow.
func Finite(x []float32) bool {
	return Dot(x, x) <= math.MaxFloat32
}

// Quantize rounds x to dst, so that x[i] is about step*dst[i].
func Quantize(dst []int8, x []float32) (step float32) {
	var peak uint32 // magnitudes order as their bits do, and integers compare faster
	for _, v := range x {
		peak = max(peak, math.Float32bits(v)&^(1<<31))
	}
	if peak == 0 {
		clear(dst[:len(x)])
		return 0
	}
	step = math.Float32frombits(peak) / math.MaxInt8
	inverse := 1 / step
	for i, v := range x {
		dst[i] = int8(int32(v*inverse+128.5) - 128) // shifted, so that truncation rounds
	}
	return step
}

func dotPortable(a, b []float32) float32 {
	var s0, s1, s2, s3 float32 // independent sums hide the latency of an addition
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0 += a[0] * b[0]
		s1 += a[1] * b[1]
		s2 += a[2] * b[2]
		s3 += a[3] * b[3]
	}
	for i, v := range a {
		s0 += v * b[i]
	}
	return s0 + s1 + s2 + s3
}

func addScaledPortable[T int8 | float32](dst []float32, alpha float32, x []T) {
	dst = dst[:len(x)]
	for i, v := range x {
		dst[i] += alpha * float32(v)
	}
}
