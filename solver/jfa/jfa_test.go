package jfa_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"mien/internal/dev/fixture"
	"mien/solver/gmm"
	"mien/solver/jfa"
	"mien/solver/vec"
)

const components, dim, size = 8, 6, components * dim

// A world draws statistics from planted subspaces.
type world struct {
	v, u vec.Matrix
	rng  *rand.Rand
}

func newWorld() world {
	rng := fixture.Rand(1)
	return world{vec.Gaussian(3, size, rng), vec.Gaussian(2, size, rng), rng}
}

func (w world) within(subspace vec.Matrix) []float32 {
	offset := vec.Mul(vec.Gaussian(1, subspace.Rows, w.rng), vec.NewFactor(subspace)).Data
	vec.Scale(offset, 0.3)
	return offset
}

func (w world) observe(person, session []float32) gmm.Centred {
	var stats gmm.Centred
	for c := range components {
		count := 20 + 60*w.rng.Float32()
		stats.Counts = append(stats.Counts, count)
		for i := c * dim; i < (c+1)*dim; i++ {
			stats.Sums = append(stats.Sums, count*(person[i]+session[i])+float32(math.Sqrt(float64(count))*w.rng.NormFloat64()))
		}
	}
	return stats
}

func (w world) train() *jfa.Model {
	people := make([][]gmm.Centred, 150)
	for i := range people {
		person := w.within(w.v)
		for range 12 {
			people[i] = append(people[i], w.observe(person, w.within(w.u)))
		}
	}
	return jfa.Training{PersonRank: w.v.Rows, SessionRank: w.u.Rows, Steps: 10, StepDone: func() {}}.Train(people, w.rng)
}

// missed is the share of the planted directions that lies outside the learnt ones' span.
func missed(learnt, planted vec.Matrix) float64 {
	columns := func(m vec.Matrix) mat.Matrix { return mat.NewDense(m.Rows, m.Cols, vec.Convert[float64](m.Data)).T() }
	var weights, rest mat.Dense
	fixture.Check(weights.Solve(columns(learnt), columns(planted)))
	rest.Mul(columns(learnt), &weights)
	rest.Sub(&rest, columns(planted))
	return mat.Norm(&rest, 2) / mat.Norm(columns(planted), 2)
}

func TestTrainingRecoversPlantedSubspaces(t *testing.T) {
	w := newWorld()
	model := w.train()
	fixture.Near(t, "missed of V", missed(model.V, w.v), 0, 0.1)
	fixture.Near(t, "missed of U", missed(model.U, w.u), 0, 0.05)
}

func TestSessionOfANewPersonIsFound(t *testing.T) {
	w := newWorld()
	session := w.within(w.u)
	rest := w.train().Session(w.observe(make([]float32, size), session))
	vec.AddScaled(rest, -1, session)
	fixture.Near(t, "share of the session left", vec.Norm(rest)/vec.Norm(session), 0, 0.2)
}

func TestParametersMustFitTheUBM(t *testing.T) {
	w := newWorld()
	ubm := gmm.Initial(vec.Gaussian(10, dim, w.rng), components, w.rng)
	diagonal := slices.Repeat([]float32{0.1}, size)
	fixture.Must(jfa.New(jfa.Parameters{V: w.v, U: w.u, D: diagonal}, ubm))
	for _, p := range []jfa.Parameters{
		{V: w.v, D: diagonal},
		{V: w.v, U: w.u, D: diagonal[1:]},
		{V: w.v, U: vec.NewMatrix(jfa.MaxRank+1, size), D: diagonal},
	} {
		_, err := jfa.New(p, ubm)
		fixture.Says(t, err, "malformed")
	}
}
