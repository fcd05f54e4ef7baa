//go:build !(amd64 || arm64) || purego

package vec

var accelerated = false

const noAssembly = "vec: no assembly in this build"

func dot(_, _ *float32, _ int) float32                                 { panic(noAssembly) }
func addScaled(*float32, float32, *float32, int)                       { panic(noAssembly) }
func addScaledInt8(*float32, float32, *int8, int)                      { panic(noAssembly) }
func addScaledDot(_ *float32, _ float32, _, _ *float32, _ int) float32 { panic(noAssembly) }
func dotBytes(_, _ *int8, _ int) int32                                 { panic(noAssembly) }
func maximum(_, _ *float32, _ int)                                     { panic(noAssembly) }
func tile(*float32, int, *float32, *[tileRows]int, *float32, int)      { panic(noAssembly) }
