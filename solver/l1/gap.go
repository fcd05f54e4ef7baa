package l1

import (
	"math"

	"mien/solver/vec"
)

const (
	maxGap     = 0.005 // the duality gap at which a solve may end
	resolution = 1e-5  // the share of a vector's norm that float32 rounding may blur
)

// tolerance is the gap to close. It is narrower for coherent atoms, since the
// choice among them shows less in the objective.
func (s *Solver) tolerance() float64 { return maxGap * math.Sqrt(float64(s.background.spread)) }

// radius is epsilon, less a margin that keeps a rounded solution strictly feasible.
func (s *Solver) radius() float64 { return s.epsilon - resolution*length(s.y) }

// objective returns |x|₁ + |e|₁.
func (s *Solver) objective() float64 {
	sum := norm1(s.errors)
	for _, c := range s.working {
		sum += float64(abs(c.weight))
	}
	return sum
}

// split returns y as rest + fit, where fit is Ax + e, in scratch memory.
func (s *Solver) split() (rest, fit []float32) {
	rest = s.scratch[0]
	copy(rest, s.residual)
	vec.AddScaled(rest, s.withheld, s.axis)
	return rest, difference(s.scratch[1], s.y, rest)
}

// stretch returns the least factor of the weights that meets the constraint.
// It is NaN or negative if their ray misses it.
func (s *Solver) stretch() float64 {
	rest, fit := s.split()
	// Solve |rest - t·fit| = radius. In terms of y, a small epsilon would be lost to cancellation.
	radius := s.radius()
	a, b, c := dot(fit, fit), dot(rest, fit), dot(rest, rest)-radius*radius
	return 1 + (b-math.Sqrt(b*b-a*c))/a
}

// gap bounds how far the stretched weights' objective is above the optimum, as
// a share of it, given that no correlation with the residual exceeds peak.
//
// The dual problem is to maximise y·u - ε|u| while no correlation with u
// exceeds 1, so u = residual/peak gives a lower bound.
func (s *Solver) gap(peak float32) float64 {
	upper := s.stretch() * s.objective()
	lower := (dot(s.y, s.residual) - s.radius()*length(s.residual)) / float64(peak)
	if upper > 0 && lower > 0 {
		return upper/lower - 1
	}
	return math.Inf(1)
}

// refresh computes the residual anew, free of the rounding that steps pile up.
func (s *Solver) refresh() {
	difference(s.residual, s.y, s.errors)
	vec.AddScaled(s.residual, -s.withheld, s.axis)
	for _, c := range s.working {
		if c.weight != 0 {
			vec.AddScaled(s.residual, -c.weight, c.atom)
		}
	}
}

// certify reports whether the gap is closed for the whole dictionary.
func (s *Solver) certify() bool {
	s.refresh()
	s.scan(fullReach, math.MaxInt) // leaves no atom outside above the penalty
	peak := max(s.penalty, s.errorPeak())
	for _, c := range s.working {
		peak = max(peak, abs(vec.Dot(c.atom, s.residual)))
	}
	if s.gap(peak) <= s.tolerance() {
		s.certified = peak
	}
	return s.certified > 0
}

// errorPeak returns the largest correlation of an atom of the identity with the residual.
func (s *Solver) errorPeak() float32 { return largest(s.residual[:len(s.errors)]) }
