package l1

import (
	"math"
	"slices"

	"mien/solver/vec"
)

// A sighting is what the scans know of an atom's correlation with the residual.
type sighting struct {
	ceiling float32 // its bound when it was last looked at
	drift   float32 // how far the residual has moved since, times the atom's norm
	working bool
}

var unseen = sighting{ceiling: float32(math.Inf(1))}

func appendUnseen(sightings []sighting, d *Dictionary) []sighting {
	for range d.Len() {
		sightings = append(sightings, unseen)
	}
	return sightings
}

// locate returns the dictionary and the row of an atom.
func (s *Solver) locate(index int) (*Dictionary, int) {
	if first := s.background.Len(); index >= first {
		return s.target, index - first
	}
	return s.background, index
}

// A reach is the share of the residual's drift that a scan takes to be along an
// atom. The full reach is a bound. The typical one is three standard deviations
// of a drift in a random direction, and spares most of a pass.
const fullReach = 1

func typicalReach(size int) float32 { return min(fullReach, 3/float32(math.Sqrt(float64(size)))) }

// scan looks at the atoms outside the working set that may have drifted above
// the penalty. It admits the best of those that still may be, up to about room
// of them, and returns the highest ceiling.
func (s *Solver) scan(reach float32, room int) (highest float32) {
	drift := vec.Norm(difference(s.scratch[0], s.residual, s.scanned))
	copy(s.scanned, s.residual)
	s.sketch.set(s.residual)

	s.candidates = s.candidates[:0]
	for index := range s.sightings {
		seen := &s.sightings[index]
		d, j := s.locate(index)
		seen.drift += drift * d.norms[j]
		if seen.working || seen.ceiling+reach*seen.drift <= s.penalty {
			continue
		}
		if *seen = (sighting{ceiling: d.ceiling(j, &s.sketch)}); seen.ceiling > s.penalty {
			s.candidates = append(s.candidates, index)
			highest = max(highest, seen.ceiling)
		}
	}
	s.shortlist(room)
	for _, index := range s.candidates {
		s.admit(index)
	}
	return highest
}

// shortlist drops the candidates below their mean until the rest fit, which is
// cheaper than sorting.
func (s *Solver) shortlist(room int) {
	for len(s.candidates) > room {
		count, sum := len(s.candidates), 0.0
		for _, index := range s.candidates {
			sum += float64(s.sightings[index].ceiling)
		}
		bar := float32(sum / float64(count))
		s.candidates = slices.DeleteFunc(s.candidates, func(index int) bool { return s.sightings[index].ceiling < bar })
		if len(s.candidates) == count { // all are equal
			break
		}
	}
}

func (s *Solver) admit(index int) {
	d, j := s.locate(index)
	atom := d.Atom(j)
	along := vec.Dot(atom, s.axis)
	curvature := d.norms[j]*d.norms[j] - s.damping()*along*along
	s.working = append(s.working, coordinate{index: index, atom: atom, along: along, curvature: curvature})
	s.sightings[index].working = true
}
