package l1

import (
	"math/rand/v2"
	"slices"

	"mien/solver/vec"
)

// A coordinate is an atom in the working set.
type coordinate struct {
	index     int
	atom      []float32
	weight    float32
	slack     float32 // how far below the penalty the last sweep found its pull
	along     float32 // the atom's component on the axis
	curvature float32 // its squared norm, with that component damped
}

// sweep lowers the lasso's objective along each coordinate of the working set
// and of e. It returns the largest correlation that it met, and the largest
// correction to one as a share of the penalty.
//
// Atoms that share a strong common direction, the axis, would undo each
// other's steps along it. So the residual takes only a part of each step's
// component on the axis. The rest is withheld and paid out over later sweeps:
// the method of multipliers, on that one direction. Atoms with no common
// direction have no damping, and this is plain coordinate descent.
func (s *Solver) sweep() (peak float32, violation float64) {
	// In a fixed order, correlated atoms converge several times slower.
	rand.New(&s.order).Shuffle(len(s.working), func(i, j int) {
		s.working[i], s.working[j] = s.working[j], s.working[i]
	})
	damping := s.damping()
	// Stepping a little past each minimum saves sweeps, but would set the damped axis ringing.
	overRelaxation := 1 + (1-damping)/4
	var correction, moved float32    // the largest correction; the steps' sum on the axis
	step, last := float32(0), s.axis // each step reaches the residual as the next atom is read
	for i := range s.working {
		c := &s.working[i]
		correlation := vec.AddScaledDot(s.residual, -step, last, c.atom) + damping*moved*c.along
		stiffness := c.curvature / overRelaxation
		pull := stiffness*c.weight + correlation
		weight := (pull - clip(pull, s.penalty)) / stiffness
		step, last, c.weight = weight-c.weight, c.atom, weight
		moved += step * c.along
		peak, correction = max(peak, abs(correlation)), max(correction, stiffness*abs(step))
		c.slack = s.penalty - abs(pull)
	}
	vec.AddScaled(s.residual, -step, last)
	s.release(damping * moved)
	s.dismiss(min(correction/2, 0.03*s.penalty))
	if s.problem == B {
		s.sweepErrors()
	}
	s.release((1 - damping) * s.withheld)
	return max(peak, s.penalty), float64(correction / s.penalty)
}

// dismiss drops the atoms that are at zero with more than the given slack.
func (s *Solver) dismiss(slack float32) {
	s.working = slices.DeleteFunc(s.working, func(c coordinate) bool {
		if c.slack > slack {
			s.sightings[c.index] = unseen
		}
		return c.slack > slack
	})
}

// sweepErrors soft-thresholds all of e at once, as its atoms are orthogonal.
func (s *Solver) sweepErrors() {
	before := vec.Dot(s.errors, s.axis)
	errors, residual, penalty := s.errors, s.residual[:len(s.errors)], s.penalty
	for i, e := range errors {
		pull := residual[i] + e
		kept := clip(pull, penalty)
		residual[i], errors[i] = kept, pull-kept
	}
	s.release(s.damping() * (vec.Dot(s.errors, s.axis) - before))
}

// damping is the share of a step along the axis that is withheld.
func (s *Solver) damping() float32 { return 1 - s.background.spread }

// release moves an amount on the axis from what is withheld to the residual.
func (s *Solver) release(amount float32) {
	vec.AddScaled(s.residual, amount, s.axis)
	s.withheld -= amount
}
