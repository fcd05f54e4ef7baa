package jfa

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"mien/solver/gmm"
	"mien/solver/vec"
)

// A subspace explains statistics by a few standard normal factors.
type subspace struct {
	basis vec.Matrix // one direction a row
	grams vec.Matrix // for each component, the inner products of its part of the directions
}

func newSubspace(basis vec.Matrix, components int) *subspace {
	rank, dim := basis.Rows, basis.Cols/components
	s := &subspace{basis, vec.NewMatrix(components, rank*rank)}
	columns := basis.Transposed()
	for c := range components {
		part := columns.Slice(c*dim, (c+1)*dim)
		vec.MulAdd(square(s.grams.Row(c), rank), part.Transposed(), vec.NewFactor(part))
	}
	return s
}

func square(values []float32, side int) vec.Matrix {
	return vec.Matrix{Rows: side, Cols: side, Data: values}
}

// posterior returns the mean of the factors, and their precision matrix factorised.
func (s *subspace) posterior(stats gmm.Centred) (*mat.VecDense, *mat.Cholesky) {
	rank := s.basis.Rows
	precision := make([]float32, rank*rank)
	for c, count := range stats.Counts {
		vec.AddScaled(precision, count, s.grams.Row(c))
	}
	mean := mat.NewVecDense(rank, nil)
	for i := range rank {
		mean.SetVec(i, float64(vec.Dot(s.basis.Row(i), stats.Sums)))
	}
	factorised := factorise(square(precision, rank), 1)
	_ = factorised.SolveVecTo(mean, mean) // only warns of a poor condition
	return mean, factorised
}

// factorise returns the Cholesky factors of a Gram matrix plus ridge times the
// identity. The ridge grows with the diagonal to outweigh float32 rounding.
func factorise(gram vec.Matrix, ridge float64) *mat.Cholesky {
	symmetric := mat.NewSymDense(gram.Rows, vec.Convert[float64](gram.Data))
	for i := range gram.Rows {
		symmetric.SetSym(i, i, symmetric.At(i, i)*(1+1e-4)+ridge)
	}
	var factorised mat.Cholesky
	if !factorised.Factorize(symmetric) {
		factorised.SetFromU(mat.NewDiagDense(gram.Rows, slices.Repeat([]float64{math.Inf(1)}, gram.Rows))) // overflow: explain nothing
	}
	return &factorised
}

// explain returns the likeliest offset of the means within the subspace.
func (s *subspace) explain(stats gmm.Centred) []float32 {
	factors, _ := s.posterior(stats)
	offset := make([]float32, s.basis.Cols)
	for i := range s.basis.Rows {
		vec.AddScaled(offset, float32(factors.AtVec(i)), s.basis.Row(i))
	}
	return offset
}

// learnSubspace runs EM from a random start.
func learnSubspace(samples []gmm.Centred, rank, steps int, rng *rand.Rand, stepDone func()) *subspace {
	basis := vec.Gaussian(rank, len(samples[0].Sums), rng)
	vec.Scale(basis.Data, 0.01)
	s := newSubspace(basis, len(samples[0].Counts))
	for range steps {
		s = s.improved(samples)
		stepDone()
	}
	return s
}

// improved does one step of EM, and then rescales the directions so that the
// factors are standard normal again, which speeds convergence greatly.
func (s *subspace) improved(samples []gmm.Centred) *subspace {
	rank, components := s.basis.Rows, s.grams.Rows
	dim := s.basis.Cols / components
	e := s.expect(samples)

	var prior mat.TriDense
	factorise(square(e.moments, rank), 0).UTo(&prior)
	basis := vec.NewMatrix(rank, s.basis.Cols)
	var solved, rescaled mat.Dense
	for c := range components {
		crossed := mat.NewDense(dim, rank, vec.Convert[float64](e.crossed.Slice(c*dim, (c+1)*dim).Data))
		_ = factorise(square(e.weighted.Row(c), rank), 1e-3).SolveTo(&solved, crossed.T())
		rescaled.Mul(&prior, &solved)
		for i := range rank {
			copy(basis.Row(i)[c*dim:], vec.Convert[float32](rescaled.RawRowView(i)))
		}
	}
	return newSubspace(basis, components)
}

// expectations are sums over the samples, under the posterior of their factors x.
type expectations struct {
	moments  []float32  // the mean of xx'
	weighted vec.Matrix // count times xx', for each component
	crossed  vec.Matrix // sums times x'
}

func (s *subspace) expect(samples []gmm.Centred) expectations {
	rank := s.basis.Rows
	e := expectations{make([]float32, rank*rank), vec.NewMatrix(s.grams.Rows, rank*rank), vec.NewMatrix(s.basis.Cols, rank)}
	for batch := range slices.Chunk(samples, 128) {
		means, moments := vec.NewMatrix(len(batch), rank), vec.NewMatrix(len(batch), rank*rank)
		var counts, sums vec.Matrix
		for i, sample := range batch {
			mean, precision := s.posterior(sample)
			var moment mat.SymDense
			_ = precision.InverseTo(&moment)
			moment.SymRankOne(&moment, 1, mean)
			copy(means.Row(i), vec.Convert[float32](mean.RawVector().Data))
			copy(moments.Row(i), vec.Convert[float32](mat.DenseCopyOf(&moment).RawMatrix().Data))
			vec.AddScaled(e.moments, 1/float32(len(samples)), moments.Row(i))
			counts.Append(sample.Counts)
			sums.Append(sample.Sums)
		}
		vec.MulAdd(e.weighted, counts.Transposed(), vec.NewFactor(moments))
		vec.MulAdd(e.crossed, sums.Transposed(), vec.NewFactor(means))
	}
	return e
}
