// Package eigenface projects faces onto the principal components of others, after Turk and Pentland.
package eigenface

import (
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"mien/solver/vec"
)

// Parameters define a space: the mean face, and Eigenfaces by falling variance, one a row.
type Parameters struct {
	Mean  []float32
	Faces vec.Matrix
}

// A Space is safe for concurrent use.
type Space struct {
	Parameters
	projection *vec.Factor
	origin     []float32 // the mean's projection
}

// New checks parameters for faces of the given number of pixels, and prepares them.
func New(p Parameters, pixels int) (*Space, error) {
	if p.Faces.Rows < 1 || !p.Faces.Is(p.Faces.Rows, pixels) || !vec.RowVector(p.Mean).Is(1, pixels) {
		return nil, errors.New("the Eigenfaces are malformed")
	}
	return prepare(p), nil
}

func prepare(p Parameters) *Space {
	projection := vec.NewTransposedFactor(p.Faces)
	return &Space{p, projection, vec.Mul(vec.RowVector(p.Mean), projection).Data}
}

// Project returns the coordinates of faces, one a row, each at unit length.
func (s *Space) Project(faces vec.Matrix) vec.Matrix {
	coordinates := vec.Mul(faces, s.projection)
	for i := range coordinates.Rows {
		vec.AddScaled(coordinates.Row(i), -1, s.origin)
		vec.Normalize(coordinates.Row(i))
	}
	return coordinates
}

// Train finds the first count Eigenfaces, or as many as there are faces. It
// uses randomised subspace iteration, whose cost is linear in the faces.
func Train(faces vec.Matrix, count int, rng *rand.Rand) *Space {
	const spare, iterations = 20, 4
	mean := make([]float32, faces.Cols)
	for i := range faces.Rows {
		vec.AddScaled(mean, 1/float32(faces.Rows), faces.Row(i))
	}
	faces.Data = slices.Clone(faces.Data)
	for i := range faces.Rows {
		vec.AddScaled(faces.Row(i), -1, mean)
	}
	toFaces, toPixels := vec.NewTransposedFactor(faces), vec.NewFactor(faces)
	directions := vec.Gaussian(min(count+spare, faces.Rows, faces.Cols), faces.Cols, rng)
	for range iterations {
		directions = principalRows(vec.Mul(principalRows(vec.Mul(directions, toFaces)), toPixels))
	}
	return prepare(Parameters{mean, directions.Slice(0, min(count, directions.Rows))})
}

// principalRows returns the right singular vectors of a wide matrix, largest first.
func principalRows(m vec.Matrix) vec.Matrix {
	var svd mat.SVD
	svd.Factorize(mat.NewDense(m.Cols, m.Rows, vec.Convert[float64](m.Transposed().Data)), mat.SVDThinU)
	var vectors mat.Dense
	svd.UTo(&vectors)
	m.Data = vec.Convert[float32](mat.DenseCopyOf(vectors.T()).RawMatrix().Data)
	return m
}
