package l1

import "mien/solver/vec"

// A Solution holds the weights of the atoms. It shares the solver's memory:
// it is read-only, and valid until the next Solve. Where there is no solution,
// every value is zero.
type Solution struct {
	Target, Background []float32
	Error              []float32 // nil for Problem A

	residualRatio float64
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
func (s Solution) ResidualRatio() float64 { return s.residualRatio }

// solution stretches the iterate onto the constraint and writes it out.
func (s *Solver) solution(found bool) Solution {
	first := s.background.Len()
	s.x, s.e = zeros(s.x, first+s.target.Len()), zeros(s.e, len(s.errors))
	solution := Solution{Background: s.x[:first:first], Target: s.x[first:], Error: s.e}
	if !found {
		return solution
	}
	scale := float32(s.stretch())
	vec.AddScaled(s.e, scale, s.errors)

	// The target leaves y-e less its part; the background leaves y-Ax-e plus that part.
	afterBackground, fit := s.split()
	vec.AddScaled(afterBackground, 1-scale, fit)
	afterTarget := difference(fit, s.y, s.e)
	weighted := false
	for _, c := range s.working {
		weight := scale * c.weight
		s.x[c.index], weighted = weight, weighted || weight != 0
		if c.index >= first {
			vec.AddScaled(afterTarget, -weight, c.atom)
			vec.AddScaled(afterBackground, weight, c.atom)
		}
	}
	if weighted {
		// The floor keeps the ratio finite when the target explains y exactly.
		solution.residualRatio = length(afterBackground) / max(length(afterTarget), resolution*length(s.y))
	}
	return solution
}
