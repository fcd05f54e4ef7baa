// Package mmv represents the frames of a video by a few atoms that they all
// share, as in Majumdar and Ward's face recognition. With the frames as the
// columns of Y and the atoms as those of H, it minimises
//
//	|Y - HX|² + λ·(non-zero rows of X)
//
// The class whose atoms leave the least residual names the person. See
// docs/solvers.md.
package mmv

import (
	"maps"
	"slices"

	"mien/solver/vec"
)

// A Dictionary is a set of atoms prepared for solving. It is immutable, so
// goroutines may share it.
type Dictionary struct {
	atoms    vec.Matrix
	energies []float32 // squared norms
}

// NewDictionary prepares atoms, one a row and of any length. It keeps the
// matrix, which must not change afterwards.
func NewDictionary(atoms vec.Matrix) *Dictionary {
	d := &Dictionary{atoms, make([]float32, atoms.Rows)}
	for j := range d.energies {
		d.energies[j] = energy(atoms.Row(j))
	}
	return d
}

// A Solution holds the non-zero rows of X. An empty support is no match.
type Solution struct {
	Support []int      // atoms, in ascending order
	Weights vec.Matrix // a row for each atom in Support, a column for each frame
}

// newSolution gathers rows of weights, given by atom.
func newSolution(rows map[int][]float32, frames int) Solution {
	s := Solution{slices.Sorted(maps.Keys(rows)), vec.Matrix{Cols: frames}}
	for _, j := range s.Support {
		s.Weights.Append(rows[j])
	}
	return s
}

// Residuals returns, for each class, what its atoms alone leave of the frames
// (equation 10) as a fraction of their norm. Atom j is of class classOf[j]. A
// class with no atom in the support has 1.
func (d *Dictionary) Residuals(frames vec.Matrix, s Solution, classOf []int, classes int) []float64 {
	residuals := make([]float64, classes)
	rest := vec.NewMatrix(frames.Rows, frames.Cols)
	for class := range residuals {
		residuals[class] = 1
		if !slices.ContainsFunc(s.Support, func(j int) bool { return classOf[j] == class }) {
			continue
		}
		copy(rest.Data, frames.Data)
		for i, j := range s.Support {
			if classOf[j] == class {
				for frame, weight := range s.Weights.Row(i) {
					vec.AddScaled(rest.Row(frame), -weight, d.atoms.Row(j))
				}
			}
		}
		residuals[class] = float64(vec.Norm(rest.Data) / vec.Norm(frames.Data))
	}
	return residuals
}

// accepts reports whether there is anything to solve. Frames of the wrong size
// are a mistake in the caller, and it panics on them.
func (d *Dictionary) accepts(frames vec.Matrix) bool {
	if d.atoms.Rows == 0 || frames.Rows == 0 {
		return false
	}
	if frames.Cols != d.atoms.Cols {
		panic("mmv: frames do not fit the atoms")
	}
	return vec.Finite(frames.Data)
}

func energy(x []float32) float32 { return vec.Dot(x, x) }
