// Package logistic parts two classes of points by logistic regression.
package logistic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// ridge keeps the weights finite where the classes do not overlap.
const ridge = 1e-4

// A Model gives the log-odds of the first class: the bias, plus the weights' dot product with a point.
type Model struct {
	Weights []float64
	Bias    float64
}

// Train weighs both classes alike, however many points each has. Neither may be empty.
func Train(first, second [][]float64) Model {
	const newtonSteps = 25
	size := len(first[0]) + 1
	weights := mat.NewVecDense(size, nil)
	for range newtonSteps {
		gradient, curvature := mat.NewVecDense(size, nil), mat.NewSymDense(size, nil)
		for i := range size {
			gradient.SetVec(i, ridge*weights.AtVec(i))
			curvature.SetSym(i, i, ridge)
		}
		for label, points := range [][][]float64{second, first} {
			for _, point := range points {
				x, share := mat.NewVecDense(size, append(slices.Clone(point), 1)), 1/float64(len(points))
				chance := 1 / (1 + math.Exp(-mat.Dot(weights, x)))
				gradient.AddScaledVec(gradient, share*(chance-float64(label)), x)
				curvature.SymRankOne(curvature, share*chance*(1-chance), x)
			}
		}
		var step mat.VecDense
		_ = step.SolveVec(curvature, gradient) // the ridge keeps it regular
		weights.SubVec(weights, &step)
	}
	return Model{weights.RawVector().Data[:size-1], weights.AtVec(size - 1)}
}
