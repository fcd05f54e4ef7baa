// Package gmm is the Gaussian mixture with diagonal covariances: training by
// EM, statistics that can be added and subtracted, MAP adaptation, supervectors.
package gmm

import (
	"errors"
	"math"
	"slices"

	"mien/solver/vec"
)

// Parameters define a mixture, one component a row.
type Parameters struct {
	Weights          []float32
	Means, Variances vec.Matrix
}

// A Model is a mixture prepared for use. It is safe for concurrent use.
type Model struct {
	Parameters
	// A component's log density is its constant, plus terms times a vector's moments.
	constants []float32
	terms     *vec.Factor
	deviation []float32
}

// New checks the parameters and prepares them.
func New(p Parameters) (*Model, error) {
	components, dim := len(p.Weights), p.Means.Cols
	if components == 0 || dim <= 0 || !p.Means.Is(components, dim) || !p.Variances.Is(components, dim) ||
		!vec.Finite(p.Weights) || slices.Min(p.Weights) <= 0 || slices.Min(p.Variances.Data) < 1e-6 {
		return nil, errors.New("the mixture's weights, means and variances are malformed")
	}
	return prepare(p), nil
}

func prepare(p Parameters) *Model {
	m := &Model{Parameters: p, constants: make([]float32, len(p.Weights))}
	dim := p.Means.Cols
	terms := vec.NewMatrix(len(p.Weights), 2*dim)
	for c, weight := range p.Weights {
		constant := math.Log(float64(weight))
		for d, mean := range p.Means.Row(c) {
			variance := p.Variances.Row(c)[d]
			terms.Row(c)[d], terms.Row(c)[dim+d] = mean/variance, -0.5/variance
			constant -= (math.Log(2*math.Pi*float64(variance)) + float64(mean*mean/variance)) / 2
			m.deviation = append(m.deviation, float32(math.Sqrt(float64(variance))))
		}
		m.constants[c] = float32(constant)
	}
	m.terms = vec.NewTransposedFactor(terms)
	return m
}

// Components is the number of Gaussians.
func (m *Model) Components() int { return m.Means.Rows }

// Dim is the length of a feature vector.
func (m *Model) Dim() int { return m.Means.Cols }
