package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// onEachPath runs a test on the assembly, where there is any, and on the portable code.
func onEachPath(t *testing.T, test func(*testing.T, *rand.Rand)) {
	defer func(was bool) { accelerated = was }(accelerated)
	if accelerated {
		t.Run("assembly", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
	accelerated = false
	t.Run("portable", func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
}

func near(t *testing.T, what string, got float32, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-4*(10+math.Abs(want))) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func TestKernelsMatchTheirDefinitionsAtEveryLength(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		for n := range 150 {
			a, b := Gaussian(1, n, rng).Data, Gaussian(1, n, rng).Data
			codes := make([]int8, n)
			step := Quantize(codes, a)
			sum, sumInt8, larger := slices.Clone(b), slices.Clone(b), slices.Clone(b)
			AddScaled(sum, 0.5, a)
			AddScaledInt8(sumInt8, 0.5, codes)
			Max(larger, a)
			var dot float64
			for i := range n {
				dot += float64(a[i]) * float64(b[i])
				near(t, "AddScaled", sum[i], float64(b[i]+0.5*a[i]))
				near(t, "AddScaledInt8", sumInt8[i], float64(b[i]+0.5*float32(codes[i])))
				near(t, "Max", larger[i], float64(max(a[i], b[i])))
				if miss := math.Abs(float64(a[i] - step*float32(codes[i]))); miss > 0.501*float64(step) {
					t.Fatalf("Quantize misses by %v at a step of %v", miss, step)
				}
			}
			near(t, "Dot", Dot(a, b), dot)

			fused, next := slices.Clone(b), Gaussian(1, n, rng).Data
			near(t, "AddScaledDot", AddScaledDot(fused, 0.5, a, next), float64(Dot(sum, next)))
			others := make([]int8, n)
			Quantize(others, b)
			var dotBytes int32
			for i := range n {
				near(t, "AddScaledDot's dst", fused[i], float64(sum[i]))
				dotBytes += int32(codes[i]) * int32(others[i])
			}
			if got := DotBytes(codes, others); got != dotBytes {
				t.Fatalf("DotBytes = %v, want %v", got, dotBytes)
			}
		}
	})
}

func TestProductsMatchTheirDefinitionAtAnyShape(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		for range 200 {
			a := Gaussian(rng.IntN(40), 1+rng.IntN(70), rng)
			b := Gaussian(a.Cols, rng.IntN(50), rng)
			twice := Mul(a, NewFactor(b))
			MulAdd(twice, a, NewTransposedFactor(b.Transposed()))
			for i := range a.Rows {
				for j := range b.Cols {
					var want float64
					for k := range a.Cols {
						want += 2 * float64(a.Row(i)[k]) * float64(b.Row(k)[j])
					}
					near(t, "product", twice.Row(i)[j], want)
				}
			}
		}
	})
}

func TestFiniteSeesEveryBadValue(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for at := range 40 {
			x := make([]float32, 40)
			if x[at] = float32(bad); Finite(x) {
				t.Fatalf("%v at %d passed", bad, at)
			}
		}
	}
}

func BenchmarkMulAdd(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	a, factor, dst := Gaussian(288, 576, rng), NewFactor(Gaussian(576, 64, rng)), NewMatrix(288, 64)
	for b.Loop() {
		MulAdd(dst, a, factor)
	}
	b.ReportMetric(2*288*576*64*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
}
