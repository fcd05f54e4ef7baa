package gmm

import (
	"math/rand/v2"

	"mien/solver/vec"
)

// varianceFloor suits features of variance 1. It keeps a component from
// closing in on one row or column of blocks, whose position has no variance.
const varianceFloor = 0.02

// Initial returns a start for EM: wide components on vectors picked at random.
func Initial(features vec.Matrix, components int, rng *rand.Rand) *Model {
	p := Parameters{Variances: vec.NewMatrix(components, features.Cols)}
	for range components {
		p.Weights = append(p.Weights, 1/float32(components))
		p.Means.Append(features.Row(rng.IntN(features.Rows)))
	}
	for i := range p.Variances.Data {
		p.Variances.Data[i] = 1
	}
	return prepare(p)
}

// Improve does one step of EM. It returns the new model, and the mean log
// likelihood of the features under the old one.
func (m *Model) Improve(features vec.Matrix) (*Model, float64) {
	const batch = 240
	dim := m.Dim()
	total, part := newStats(m.Components(), 2*dim), newStats(m.Components(), 2*dim)
	var alignment Alignment
	var logLikelihood float64
	for start := 0; start < features.Rows; start += batch {
		alignment.Align(m, features.Slice(start, min(start+batch, features.Rows)))
		part.Collect(&alignment)
		total.Add(part)
		logLikelihood += alignment.LogLikelihood
	}

	var p Parameters
	for c, count := range total.Counts {
		p.Weights = append(p.Weights, float32(max(count, 1e-3)/float64(features.Rows)))
		p.Means.Append(m.Means.Row(c))
		p.Variances.Append(m.Variances.Row(c))
		if count < 1 {
			continue // too little to estimate from: the component stays where it is
		}
		moments := total.Sums[2*dim*c:]
		for d := range dim {
			mean := moments[d] / count
			p.Means.Row(c)[d] = float32(mean)
			p.Variances.Row(c)[d] = float32(max(moments[dim+d]/count-mean*mean, varianceFloor))
		}
	}
	return prepare(p), logLikelihood / float64(features.Rows)
}
