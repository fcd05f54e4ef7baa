package l1

import (
	"math"
	"math/rand/v2"

	"mien/solver/vec"
)

// maxSweeps ends a problem too ill-conditioned for float32 to close the gap.
const maxSweeps = 5000

// A run is the state of one descent. Each starts the same, so results repeat.
type run struct {
	sweeps     int
	order      rand.PCG
	lastChange float64 // of the penalty's logarithm
	caution    float64 // divides those changes, and grows when they overshoot
}

// descend alternates scans and rounds of sweeps until the duality gap closes.
// It reports whether it found weights that meet the constraint.
func (s *Solver) descend() bool {
	if s.certified > 0 {
		return true
	}
	// Each comparison is false for a NaN, and an infinite y leaves no radius.
	if !(s.radius() > 0 && length(s.y) > s.epsilon && s.longest() <= math.MaxFloat32) {
		return false
	}
	s.run = run{caution: 1}
	for s.sweeps < maxSweeps {
		// Similar atoms all look promising until one of them is in, so the set grows by stages.
		highest := s.scan(typicalReach(len(s.y)), max(200, 2*len(s.working)))
		if s.penalty == 0 {
			s.penalty = max(highest, s.errorPeak()) / 10
		}
		for s.penalty > 0 && s.round() {
			if s.certify() {
				return true
			}
		}
		if s.unreachable() {
			return false
		}
	}
	s.refresh()
	return s.stretch() > 0
}

// unreachable reports whether the penalty has sunk into the rounding of the
// correlations: what remains of y is orthogonal to every atom.
func (s *Solver) unreachable() bool {
	return s.problem == A && !(s.penalty > resolution*s.longest()*vec.Norm(s.residual))
}

// longest returns the largest norm of an atom, which is not finite if any atom is not.
func (s *Solver) longest() float32 { return max(s.background.longest, s.target.longest) }

// round sweeps the working set and steers the penalty. It returns true when
// the gap looks closed, and false when another scan is worth more than further
// sweeps.
func (s *Solver) round() (closed bool) {
	const (
		progress = 0.3  // a round cuts the violation to this share...
		lastLap  = 0.02 // ...or goes all the way, if that would be less than this
		patience = 20   // the penalty waits while the violation is this many times its own error
	)
	// A working set too small to reach y would draw the penalty down to zero.
	floor := s.penalty / 4
	var goal float64
	for first := true; s.sweeps < maxSweeps; first = false {
		s.sweeps++
		peak, violation := s.sweep()
		// The sweep has since removed about a third of the excess that it met.
		if s.gap(peak-(peak-s.penalty)/3) <= s.tolerance() {
			return true
		}
		if first {
			goal = progress * min(1, violation)
		}
		change := s.steer()
		if s.penalty == floor && change < 0 && violation < progress {
			break
		}
		if violation < patience*math.Abs(change) {
			if change*s.lastChange < 0 && math.Abs(change) > math.Abs(s.lastChange)/2 { // overshot
				s.caution = min(20, 1.3*s.caution)
			}
			s.setPenalty(max(floor, s.penalty*float32(math.Exp(change))))
			s.lastChange = change
		}
		exhausted := violation < s.tolerance()/100 // yet the gap is open: atoms are missing
		if exhausted || goal > lastLap && max(violation, math.Abs(change)) < goal {
			break
		}
	}
	return false
}

// setPenalty moves the residual's component on the axis along with the penalty,
// as the optimum does. Left to the damped steps, it would overshoot the weights.
func (s *Solver) setPenalty(penalty float32) {
	s.release(s.damping() * (penalty/s.penalty - 1) * vec.Dot(s.residual, s.axis))
	s.penalty = penalty
}

// steer returns a Newton step for the penalty's logarithm, toward a residual
// just inside the constraint.
func (s *Solver) steer() float64 {
	// |residual|² is a constant plus response·penalty². Were the coordinates in
	// use orthogonal, each would add the inverse of its curvature to response.
	response := float64(nonzeros(s.errors))
	for _, c := range s.working {
		if c.weight != 0 {
			response += 1 / float64(c.curvature)
		}
	}
	norm, penalty, radius := length(s.residual), float64(s.penalty), s.radius()
	elasticity := max(0.01, min(1, response*penalty*penalty/(norm*norm)))
	// From outside, the weights' ray may miss the constraint. The objective
	// changes by radius/penalty for each unit of residual, so aiming this far
	// inside costs a small part of the tolerance.
	inside := min(radius/100, s.tolerance()/16*s.objective()*penalty/radius)
	return max(-1, min(1, math.Log((radius-inside)/norm)/elasticity)) / s.caution
}
