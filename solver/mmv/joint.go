package mmv

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"mien/solver/vec"
)

const (
	// resolution is the share of the frames' energy below which a gain may be
	// float32 rounding, and so the least lambda.
	resolution = 1e-6
	// An atom with less than this share of its energy outside the support's
	// span would make the fit ill-conditioned, and is passed over.
	leastNovelty = 1e-4
	// Every move lowers the objective. This cap is only against rounding.
	maxMovesPerDimension = 20
)

// Solve finds a local minimum of |Y-HX|² + lambda·(non-zero rows of X), where
// frames holds one frame a row. A row must repay lambda over all the frames
// together, so lambda should grow with their number. Frames that are not
// finite give an empty support.
//
// The paper keeps a row when a gradient step of 1/α gains more than lambda. α
// must cover the whole dictionary, so among near-collinear frames those steps
// are tiny. Here rows cross the same hard threshold one at a time, each with
// its exact step and a refit of the others. The result is a fixed point of the
// paper's iteration too.
func (d *Dictionary) Solve(frames vec.Matrix, lambda float64) Solution {
	rows := map[int][]float32{}
	if !d.accepts(frames) {
		return newSolution(rows, frames.Rows)
	}
	threshold := max(float32(lambda), resolution*energy(frames.Data))
	f := newFit(d, frames)
	for range maxMovesPerDimension * frames.Cols {
		// The margin keeps rounding from swapping one row in and out for ever.
		if i := f.weakest(0.999 * threshold); i >= 0 {
			f.remove(i)
		} else if j := f.strongest(threshold); j >= 0 {
			f.add(j)
		} else {
			break
		}
	}
	for _, m := range f.support {
		rows[m.index] = f.weights(m.dual)
	}
	return newSolution(rows, frames.Rows)
}

// A fit is the least-squares fit of the frames by a support, kept up to date
// as atoms come and go.
type fit struct {
	*Dictionary
	frames       *vec.Factor
	support      []member
	correlations vec.Matrix // of each atom with each frame's residual
	novelties    []float32  // each atom's energy outside the support's span
}

// A member is an atom of the support. It is held in float64, because updates
// of the duals magnify rounding as the support nears the atoms' dimension.
type member struct {
	index int
	atom  []float64
	// dual lies in the support's span and has an inner product of 1 with this
	// atom and 0 with the others: it is a row of the pseudo-inverse.
	dual []float64
}

func newFit(d *Dictionary, frames vec.Matrix) *fit {
	factor := vec.NewTransposedFactor(frames)
	return &fit{d, factor, nil, vec.Mul(d.atoms, factor), slices.Clone(d.energies)}
}

// weights returns the row of X that goes with a dual.
func (f *fit) weights(dual []float64) []float32 {
	return vec.Mul(vec.RowVector(convert[float32](dual)), f.frames).Data
}

// weakest returns the member whose removal costs least, or -1 if each costs at least limit.
func (f *fit) weakest(limit float32) int {
	weakest := -1
	for i, m := range f.support {
		if cost := energy(f.weights(m.dual)) / float32(floats.Dot(m.dual, m.dual)); cost < limit {
			weakest, limit = i, cost
		}
	}
	return weakest
}

// strongest returns the atom whose addition gains most, or -1 if none gains more than limit.
func (f *fit) strongest(limit float32) int {
	strongest := -1
	for j, novelty := range f.novelties {
		if novelty > leastNovelty*f.energies[j] {
			if gain := energy(f.correlations.Row(j)) / novelty; gain > limit {
				strongest, limit = j, gain
			}
		}
	}
	return strongest
}

func (f *fit) add(j int) {
	atom := convert[float64](f.atoms.Row(j))
	dual := slices.Clone(atom)
	for range 2 { // the second projection removes what rounding left of the first
		for _, m := range f.support {
			floats.AddScaled(dual, -floats.Dot(m.dual, dual), m.atom)
		}
	}
	floats.Scale(1/floats.Dot(dual, dual), dual)
	for _, m := range f.support {
		floats.AddScaled(m.dual, -floats.Dot(m.dual, atom), dual)
	}
	f.shiftResidual(dual, -1)
	f.support = append(f.support, member{j, atom, dual})
}

func (f *fit) remove(i int) {
	dual := f.support[i].dual
	f.support = slices.Delete(f.support, i, i+1)
	for _, m := range f.support {
		floats.AddScaled(m.dual, -floats.Dot(m.dual, dual)/floats.Dot(dual, dual), dual)
	}
	f.shiftResidual(dual, +1)
}

// shiftResidual takes a dual's direction out of the residual (sign -1) or gives it back (+1).
func (f *fit) shiftResidual(dual []float64, sign float32) {
	direction, weights := convert[float32](dual), f.weights(dual)
	scale := sign / energy(direction)
	for j := range f.novelties {
		overlap := vec.Dot(f.atoms.Row(j), direction)
		vec.AddScaled(f.correlations.Row(j), scale*overlap, weights)
		f.novelties[j] += scale * overlap * overlap
	}
}

func convert[To, From float32 | float64](x []From) []To {
	converted := make([]To, len(x))
	for i, v := range x {
		converted[i] = To(v)
	}
	return converted
}
