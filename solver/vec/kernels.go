//go:build (amd64 || arm64) && !purego

package vec

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// NEON is part of every arm64.
var accelerated = runtime.GOARCH == "arm64" || cpu.X86.HasAVX2 && cpu.X86.HasFMA

// In each of these, n is a positive multiple of lanes.

//go:noescape
func dot(a, b *float32, n int) float32

//go:noescape
func addScaled(dst *float32, alpha float32, x *float32, n int)

//go:noescape
func addScaledInt8(dst *float32, alpha float32, x *int8, n int)

//go:noescape
func addScaledDot(dst *float32, alpha float32, x, next *float32, n int) float32

//go:noescape
func dotBytes(a, b *int8, n int) int32

//go:noescape
func maximum(dst, x *float32, n int)

// tile adds a 6 x depth by depth x 16 product to dst. The stride of dst and
// the offsets of a's rows are in bytes.
//
//go:noescape
func tile(dst *float32, stride int, a *float32, offsets *[tileRows]int, strip *float32, depth int)
