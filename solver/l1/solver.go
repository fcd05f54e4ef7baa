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
	"slices"

	"mien/solver/vec"
)

// A Problem is one of the paper's two formulations.
type Problem int

// The problems.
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
	y, axis            []float32

	iterate
	// The solution for y without a target, once a second claim has needed it.
	// Every further claim starts from it, so their order does not matter.
	unclaimed    iterate
	hasUnclaimed bool

	run
	sketch     sketch
	candidates []int
	scratch    [2][]float32
	x, e       []float32 // behind the Solution
}

// An iterate is a point on the way to a solution. Atoms are numbered through
// the background and on through the target.
type iterate struct {
	penalty float32 // 0 until the first scan of a cold solve
	working []coordinate
	errors  []float32 // e; nil for Problem A

	// y - Ax - e is residual + withheld·axis: see sweep.
	residual []float32
	withheld float32

	scanned   []float32  // the residual at the last scan
	sightings []sighting // one for each atom
	certified float32    // the peak correlation that closed the gap; 0 while it is open
}

func (it *iterate) set(from *iterate) {
	it.penalty, it.withheld, it.certified = from.penalty, from.withheld, from.certified
	it.working = append(it.working[:0], from.working...)
	it.errors = append(it.errors[:0], from.errors...)
	it.residual = append(it.residual[:0], from.residual...)
	it.scanned = append(it.scanned[:0], from.scanned...)
	it.sightings = append(it.sightings[:0], from.sightings...)
}

var noAtoms = NewDictionary(vec.Matrix{})

// NewSolver returns a solver of one problem over one background.
func NewSolver(background *Dictionary, problem Problem, epsilon float64) *Solver {
	return &Solver{background: background, target: noAtoms, problem: problem, epsilon: epsilon}
}

// Reset makes the next solve cold.
func (s *Solver) Reset() { s.y = s.y[:0] }

// Solve represents y over the atoms of target, which may be nil, and of the
// background. It is quickest when y is close to the last one, or the same.
// It panics if the atoms and y differ in size.
func (s *Solver) Solve(target *Dictionary, y []float32) Solution {
	if target == nil {
		target = noAtoms
	}
	if !target.fits(y) || !s.background.fits(y) {
		panic("l1: y does not fit the atoms")
	}
	if !s.near(y) {
		s.restart(len(y))
	}
	if !slices.Equal(y, s.y) {
		s.observe(y)
	} else if target != s.target {
		s.withdrawClaim()
	}
	s.claim(target)
	found := s.descend()
	solution := s.solution(found)
	if !found {
		s.Reset()
	}
	return solution
}

// near reports whether the last solution is a better start for y than zero.
func (s *Solver) near(y []float32) bool {
	return len(y) == len(s.y) && length(difference(s.scratch[0], y, s.y)) < length(y)/2
}

// restart goes to the zero solution of a zero y, with no target.
func (s *Solver) restart(size int) {
	for _, v := range []*[]float32{&s.y, &s.axis, &s.residual, &s.scanned, &s.scratch[0], &s.scratch[1]} {
		*v = zeros(*v, size)
	}
	if s.problem == B {
		s.errors = zeros(s.errors, size)
	}
	copy(s.axis, s.background.axis)
	s.working, s.sightings = s.working[:0], appendUnseen(s.sightings[:0], s.background)
	s.target, s.hasUnclaimed = noAtoms, false
	s.penalty, s.withheld, s.certified = 0, 0, 0
}

// observe moves to a new y and keeps the weights.
func (s *Solver) observe(y []float32) {
	change := difference(s.scratch[0], y, s.y)
	vec.AddScaled(s.residual, 1, change)
	s.release(-s.damping() * vec.Dot(change, s.axis))
	copy(s.y, y)
	s.certified, s.hasUnclaimed = 0, false
}

// withdrawClaim goes to the solution without a target.
func (s *Solver) withdrawClaim() {
	s.claim(noAtoms)
	if s.hasUnclaimed {
		s.set(&s.unclaimed)
		return
	}
	if !s.descend() { // only a target can reach y, so each claim starts cold
		y := slices.Clone(s.y)
		s.restart(len(y))
		s.observe(y)
	}
	s.unclaimed.set(&s.iterate)
	s.hasUnclaimed = true
}

// claim replaces the target. A solution stays certified if it owed nothing to
// the old atoms and none of the new ones would raise its peak.
func (s *Solver) claim(target *Dictionary) {
	if target == s.target {
		return
	}
	first := s.background.Len()
	for _, c := range s.working {
		if c.index >= first && c.weight != 0 {
			vec.AddScaled(s.residual, c.weight, c.atom)
			s.release(-s.damping() * c.weight * c.along)
			s.certified = 0
		}
	}
	s.working = slices.DeleteFunc(s.working, func(c coordinate) bool { return c.index >= first })
	s.target, s.sightings = target, appendUnseen(s.sightings[:first], target)
	for j := range target.Len() {
		if !(abs(vec.Dot(target.Atom(j), s.residual)) <= s.certified) {
			s.certified = 0
			break
		}
	}
}
