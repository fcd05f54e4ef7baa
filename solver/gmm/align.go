package gmm

import (
	"math"
	"slices"

	"mien/solver/vec"
)

// negligible is the log posterior, relative to the best, below which a component is skipped.
const negligible = -10

// An Alignment says which components explain each of some feature vectors.
// The zero value is ready, and reusing one saves its memory.
type Alignment struct {
	// LogLikelihood is the sum over the vectors.
	LogLikelihood float64

	moments, densities vec.Matrix // moments holds each vector, then its squares
	shares             []share
}

type share struct {
	vector, component int32
	posterior         float32
}

// Align replaces a with the alignment of features, one vector a row.
func (a *Alignment) Align(m *Model, features vec.Matrix) {
	a.moments.Reset(features.Rows, 2*m.Dim())
	a.densities.Reset(features.Rows, m.Components())
	for i := range features.Rows {
		moments := a.moments.Row(i)
		for d, v := range features.Row(i) {
			moments[d], moments[m.Dim()+d] = v, v*v
		}
		copy(a.densities.Row(i), m.constants)
	}
	vec.MulAdd(a.densities, a.moments, m.terms)

	a.LogLikelihood, a.shares = 0, slices.Grow(a.shares[:0], 32*features.Rows)
	for i := range features.Rows {
		a.share(i)
	}
}

// share turns one vector's log densities into posteriors. Taking the best out
// first keeps the exponentials in range.
func (a *Alignment) share(vector int) {
	densities := a.densities.Row(vector)
	best := densities[0]
	for _, density := range densities {
		if density > best {
			best = density
		}
	}
	first, total := len(a.shares), float32(0)
	for c, density := range densities {
		if density-best > negligible {
			odds := float32(math.Exp(float64(density - best)))
			a.shares = append(a.shares, share{int32(vector), int32(c), odds})
			total += odds
		}
	}
	for i := first; i < len(a.shares); i++ {
		a.shares[i].posterior /= total
	}
	a.LogLikelihood += float64(best) + math.Log(float64(total))
}
