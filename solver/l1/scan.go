package l1

import (
	"cmp"
	"math"
	"slices"

	"mien/solver/vec"
)

// A candidate is an atom outside the working set that may belong in it.
type candidate struct {
	index       int
	correlation float32
}

var unknown = float32(math.Inf(1))

// locate returns the dictionary and the row of an atom.
func (s *Solver) locate(index int) (*Dictionary, int) {
	if first := s.background.atoms.Rows; index >= first {
		return s.target, index - first
	}
	return s.background, index
}

// forgetCeilings has the next scan look at every atom from the given one on.
func (s *Solver) forgetCeilings(from int) {
	s.ceilings = s.ceilings[:from]
	n := s.background.atoms.Rows
	if s.target != nil {
		n += s.target.atoms.Rows
	}
	for range n - from {
		s.ceilings = append(s.ceilings, unknown)
	}
}

// scan returns the largest correlation of an atom with the residual, and adds
// the best outsiders to the working set.
func (s *Solver) scan() (peak float32) {
	vec.AddScaled(s.scanned, -1, s.residual)
	drift, norm := vec.Norm(s.scanned), vec.Norm(s.residual)
	copy(s.scanned, s.residual)

	for _, c := range s.working {
		s.ceilings[c.index] = -unknown
	}
	s.candidates = s.candidates[:0]
	for index, ceiling := range s.ceilings {
		d, j := s.locate(index)
		if ceiling += drift * d.norms[j]; ceiling > s.penalty {
			Dots++
			if ceiling = d.ceiling(j, s.residual, norm); ceiling > Near*s.penalty {
				s.candidates = append(s.candidates, candidate{index, ceiling})
			}
		}
		s.ceilings[index] = ceiling
	}
	if room := max(Room, int(Grow*float32(len(s.working)))); len(s.candidates) > room {
		slices.SortFunc(s.candidates, func(a, b candidate) int { return cmp.Compare(b.correlation, a.correlation) })
		peak, s.candidates = s.candidates[room].correlation, s.candidates[:room]
	}
	for _, c := range s.candidates {
		s.admit(c.index)
	}
	for _, c := range s.working {
		Exact++
		peak = max(peak, abs(vec.Dot(c.atom, s.residual)))
		s.ceilings[c.index] = unknown
	}
	for _, r := range s.residual[:len(s.errors)] {
		peak = max(peak, abs(r))
	}
	return peak
}

func (s *Solver) admit(index int) {
	d, j := s.locate(index)
	atom := d.atoms.Row(j)
	along := vec.Dot(atom, s.axis)
	curvature := d.norms[j]*d.norms[j] - (1-s.background.spread)*along*along
	s.working = append(s.working, coordinate{index: index, atom: atom, along: along, curvature: curvature})
}
