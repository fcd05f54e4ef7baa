// Package svm trains linear support vector machines by coordinate descent on
// the dual, after Hsieh, Chang, Lin, Keerthi and Sundararajan.
package svm

import (
	"math/rand/v2"
	"slices"

	"mien/solver/vec"
)

// A Machine scores positive examples at 1 or more, and negative ones at -1 or less.
type Machine struct {
	Weights []float32
	Bias    float32
}

// Score returns the signed distance from the boundary, in margins.
func (m *Machine) Score(x []float32) float64 { return float64(vec.Dot(m.Weights, x) + m.Bias) }

type example struct {
	x            []float32
	label, alpha float32
}

// Train minimises half the squared norm of weights and bias, plus cost times the hinge losses.
func Train(positive, negative vec.Matrix, cost float32, rng *rand.Rand) *Machine {
	const tolerance, maxRounds, sweepsOfSupport = 1e-2, 200, 10
	var examples []*example
	for i := range positive.Rows {
		examples = append(examples, &example{x: positive.Row(i), label: 1})
	}
	for i := range negative.Rows {
		examples = append(examples, &example{x: negative.Row(i), label: -1})
	}
	m := &Machine{Weights: make([]float32, positive.Cols)}
	for round := 0; round < maxRounds && m.sweep(examples, cost, rng) > tolerance; round++ {
		support := slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return e.alpha == 0 })
		for range sweepsOfSupport {
			m.sweep(support, cost, rng)
		}
	}
	return m
}

// sweep optimises each example's multiplier, and returns the worst violation that it met.
func (m *Machine) sweep(examples []*example, cost float32, rng *rand.Rand) (worst float32) {
	rng.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
	for _, e := range examples {
		shortfall := 1 - e.label*float32(m.Score(e.x))
		if e.alpha == 0 && shortfall <= 0 || e.alpha == cost && shortfall >= 0 {
			continue
		}
		worst = max(worst, shortfall, -shortfall)
		alpha := min(max(e.alpha+shortfall/(vec.Dot(e.x, e.x)+1), 0), cost)
		vec.AddScaled(m.Weights, (alpha-e.alpha)*e.label, e.x)
		m.Bias, e.alpha = m.Bias+(alpha-e.alpha)*e.label, alpha
	}
	return worst
}
