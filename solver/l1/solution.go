package l1

import "math"

// A Solution holds the weights of the atoms. It shares the solver's memory:
// it is read-only, and valid until the next Solve. Where there is no solution,
// every value is zero.
type Solution struct {
	Target, Background []float32
	Error              []float32 // nil for Problem A

	// What remains of y-e after the target's atoms alone, and after the background's.
	targetResidual, backgroundResidual float64
}

// NormRatio returns the target's share of the atoms' l1 norm (equations 6 and
// 11), or 0 if no atom has any weight.
func (s Solution) NormRatio() float64 {
	target := norm1(s.Target)
	if target == 0 {
		return 0
	}
	return target / (target + norm1(s.Background))
}

// ResidualRatio returns the background's residual over the target's (equations
// 7 and 12), or 0 if no atom has any weight.
func (s Solution) ResidualRatio() float64 {
	if s.targetResidual == 0 {
		return 0
	}
	return s.backgroundResidual / s.targetResidual
}

func norm1(x []float32) (sum float64) {
	for _, v := range x {
		sum += float64(abs(v))
	}
	return sum
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }
