// Package hmm is the hidden Markov model that Majumdar and Ward compare MMV
// with: fully connected states, each a diagonal Gaussian, trained by Baum-Welch.
package hmm

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mien/solver/vec"
)

// A Model starts in any state with equal chance.
type Model struct {
	states []state
	floor  []float64 // for the variances
}

type state struct {
	mean, variance []float64
	next           []float64 // the chance of moving to each state
}

// New returns a start for training, with states spread evenly along a
// sequence of one frame a row. No variance will fall below floor.
func New(sequence vec.Matrix, states int, floor []float64) *Model {
	states = min(states, sequence.Rows)
	m := &Model{floor: floor}
	for i := range states {
		mean := vec.Convert[float64](sequence.Row(i * sequence.Rows / states))
		m.states = append(m.states, state{mean, slices.Clone(floor), slices.Repeat([]float64{1 / float64(states)}, states)})
	}
	return m
}

// LogLikelihood is that of a whole sequence.
func (m *Model) LogLikelihood(sequence vec.Matrix) float64 {
	_, _, logLikelihood := m.forward(sequence)
	return logLikelihood
}

// forward returns, for each frame, the chance of each state given the frames
// so far, and each state's density. Both are scaled, so that nothing underflows.
func (m *Model) forward(sequence vec.Matrix) (beliefs, densities [][]float64, logLikelihood float64) {
	n := len(m.states)
	expected := slices.Repeat([]float64{1 / float64(n)}, n)
	for t := range sequence.Rows {
		density := make([]float64, n)
		for i, s := range m.states {
			density[i] = s.logDensity(sequence.Row(t))
		}
		peak := floats.Max(density)
		for i := range density {
			density[i] = math.Exp(density[i] - peak)
		}
		evidence := floats.Dot(expected, density)
		floats.Scale(1/evidence, density)
		belief := floats.MulTo(make([]float64, n), expected, density)
		beliefs, densities, logLikelihood = append(beliefs, belief), append(densities, density), logLikelihood+peak+math.Log(evidence)

		expected = make([]float64, n)
		for i, s := range m.states {
			floats.AddScaled(expected, belief[i], s.next)
		}
	}
	return beliefs, densities, logLikelihood
}

func (s state) logDensity(frame []float32) (sum float64) {
	for d, v := range frame {
		miss := float64(v) - s.mean[d]
		sum -= (miss*miss/s.variance[d] + math.Log(2*math.Pi*s.variance[d])) / 2
	}
	return sum
}

// Improve does one step of Baum-Welch.
func (m *Model) Improve(sequence vec.Matrix) {
	const unseenMove = 1e-3 // a move that training never saw must stay possible
	n := len(m.states)
	occupancy, densities, _ := m.forward(sequence)
	moves := make([][]float64, n)
	for i := range moves {
		moves[i] = slices.Repeat([]float64{unseenMove}, n)
	}
	future := slices.Repeat([]float64{1}, n)
	for t := sequence.Rows - 2; t >= 0; t-- {
		arrival := floats.MulTo(make([]float64, n), densities[t+1], future)
		for i, s := range m.states {
			floats.AddScaled(moves[i], occupancy[t][i], floats.MulTo(make([]float64, n), s.next, arrival))
			future[i] = floats.Dot(s.next, arrival)
		}
		floats.Mul(occupancy[t], future)
	}
	for i := range m.states {
		floats.ScaleTo(m.states[i].next, 1/floats.Sum(moves[i]), moves[i])
		m.refit(i, sequence, occupancy)
	}
}

func (m *Model) refit(i int, sequence vec.Matrix, occupancy [][]float64) {
	var weight float64
	sums, squares := make([]float64, sequence.Cols), make([]float64, sequence.Cols)
	for t := range sequence.Rows {
		weight += occupancy[t][i]
		for d, v := range vec.Convert[float64](sequence.Row(t)) {
			sums[d] += occupancy[t][i] * v
			squares[d] += occupancy[t][i] * v * v
		}
	}
	if weight < 1e-9 {
		return
	}
	for d, sum := range sums {
		mean := sum / weight
		m.states[i].mean[d], m.states[i].variance[d] = mean, max(squares[d]/weight-mean*mean, m.floor[d])
	}
}
