// Package l1 finds the sparse representations of Li and Narayanan's verifier:
//
//	Problem A: minimise |x|₁        subject to |Ax - y|₂ ≤ ε
//	Problem B: minimise |x|₁ + |e|₁ subject to |Ax + e - y|₂ ≤ ε
//
// The columns of A are a claimed person's atoms, then a background's.
//
// Either problem shares its solution with the lasso ½|residual|² + penalty·|z|₁,
// z = [x e], at the penalty that leaves a residual of ε. The solver runs
// coordinate descent on that lasso over a small working set of atoms, steers
// the penalty as it goes, and stops on the duality gap. See docs/solvers.md.
package l1

import (
	"math/rand/v2"
	"slices"

	"mien/solver/vec"
)

// A Problem is one of the paper's two formulations.
type Problem int

const (
	A Problem = iota // the atoms alone explain y
	B                // a sparse error explains part of y
)

// A Solver holds scratch memory and its last solution, from which the next
// solve starts. It is not safe for concurrent use.
type Solver struct {
	background, target *Dictionary
	problem            Problem
	epsilon            float64
	y                  []float32

	iterate
	// The solution for y without a target. Further claims on one y all start
	// from it, so their order does not matter.
	unclaimed    iterate
	hasUnclaimed bool

	order      rand.PCG
	axis       []float32
	scratch    []float32
	candidates []candidate
	x, e       []float32 // behind the Solution
}

// An iterate is a point on the way to a solution. Atoms are numbered through
// the background and on through the target.
type iterate struct {
	penalty float32 // 0 before a cold start
	working []coordinate
	errors  []float32 // e; empty for Problem A

	// y - Ax - e is residual + withheld·axis: see sweep.
	residual []float32
	withheld float32

	// No atom's correlation with scanned, an earlier residual, exceeds its ceiling.
	scanned  []float32
	ceilings []float32
}

func (it *iterate) set(from *iterate) {
	*it = iterate{
		penalty:  from.penalty,
		working:  append(it.working[:0], from.working...),
		errors:   append(it.errors[:0], from.errors...),
		residual: append(it.residual[:0], from.residual...),
		withheld: from.withheld,
		scanned:  append(it.scanned[:0], from.scanned...),
		ceilings: append(it.ceilings[:0], from.ceilings...),
	}
}

var noAtoms = NewDictionary(vec.Matrix{})

// NewSolver returns a solver of one problem over one background.
func NewSolver(background *Dictionary, problem Problem, epsilon float64) *Solver {
	return &Solver{background: background, problem: problem, epsilon: epsilon}
}

// Reset makes the next solve cold.
func (s *Solver) Reset() { s.penalty = 0 }

// Solve represents y over the atoms of target, which may be nil, and of the
// background. It is quickest when y is close to the last one, or the same.
// It panics if the atoms and y differ in size.
func (s *Solver) Solve(target *Dictionary, y []float32) Solution {
	if target == nil {
		target = noAtoms
	}
	for _, d := range []*Dictionary{target, s.background} {
		if d.atoms.Rows > 0 && d.atoms.Cols != len(y) {
			panic("l1: y does not fit the atoms")
		}
	}
	if s.penalty == 0 || !slices.Equal(y, s.y) {
		s.observe(y)
	} else if target != s.target {
		s.withdrawClaim()
	}
	s.claim(target)
	if !s.descend() {
		s.Reset()
	}
	return s.solution()
}

// observe moves to a new y and keeps the weights, if there are any.
func (s *Solver) observe(y []float32) {
	s.y, s.hasUnclaimed = append(s.y[:0], y...), false
	s.scratch = zeros(s.scratch, len(y))
	if s.axis = s.background.axis; len(s.axis) != len(y) {
		s.axis = make([]float32, len(y))
	}
	if s.penalty == 0 || len(s.residual) != len(y) {
		s.penalty, s.working = 0, s.working[:0]
		if s.problem == B {
			s.errors = zeros(s.errors, len(y))
		}
	}
	s.residual, s.withheld = append(s.residual[:0], y...), 0
	vec.AddScaled(s.residual, -1, s.errors)
	for _, c := range s.working {
		vec.AddScaled(s.residual, -c.weight, c.atom)
	}
	s.scanned = append(s.scanned[:0], s.residual...)
	s.forgetCeilings(0)
}

// withdrawClaim goes to the solution without a target.
func (s *Solver) withdrawClaim() {
	s.claim(noAtoms)
	if s.hasUnclaimed {
		s.set(&s.unclaimed)
		return
	}
	// The background alone may not reach y. Where it gives up is still a start.
	s.descend()
	s.unclaimed.set(&s.iterate)
	s.hasUnclaimed = true
}

// claim replaces the target.
func (s *Solver) claim(target *Dictionary) {
	first := s.background.atoms.Rows
	if target != s.target {
		s.working = slices.DeleteFunc(s.working, func(c coordinate) bool {
			if c.index >= first {
				vec.AddScaled(s.residual, c.weight, c.atom)
			}
			return c.index >= first
		})
	}
	s.target = target
	s.forgetCeilings(first)
}

func (s *Solver) solution() Solution {
	first := s.background.atoms.Rows
	s.x = zeros(s.x, first+s.target.atoms.Rows)
	s.e = zeros(s.e, len(s.errors))
	solution := Solution{Background: s.x[:first:first], Target: s.x[first:], Error: s.e}
	if s.penalty == 0 {
		return solution
	}
	scale := float32(s.stretch())
	vec.AddScaled(s.e, scale, s.errors)
	remainder := s.trueResidual()
	vec.Scale(remainder, scale)
	vec.AddScaled(remainder, 1-scale, s.y)
	rest := slices.Clone(s.y)
	vec.AddScaled(rest, -1, s.e)
	any := false
	for _, c := range s.working {
		s.x[c.index] = scale * c.weight
		any = any || c.weight != 0
		if c.index >= first {
			vec.AddScaled(remainder, scale*c.weight, c.atom)
			vec.AddScaled(rest, -scale*c.weight, c.atom)
		}
	}
	if any {
		solution.targetResidual, solution.backgroundResidual = float64(vec.Norm(rest)), float64(vec.Norm(remainder))
	}
	return solution
}

// zeros returns n zeros, in x's memory if it is large enough.
func zeros(x []float32, n int) []float32 {
	x = slices.Grow(x[:0], n)[:n]
	clear(x)
	return x
}
