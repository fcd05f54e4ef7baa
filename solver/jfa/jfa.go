// Package jfa is joint factor analysis. It splits the offset of a session's GMM
// means from the UBM's into Vy + Dz, which belongs to the person, and Ux, which
// belongs to the session. Offsets are in the UBM's standard deviations.
package jfa

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"mien/solver/gmm"
	"mien/solver/vec"
)

// Parameters define a model. V and U hold one direction a row; D is a diagonal.
type Parameters struct {
	V, U vec.Matrix
	D    []float32
}

// A Model is safe for concurrent use.
type Model struct {
	Parameters
	sessions *subspace
}

// MaxRank bounds the work that a model can demand.
const MaxRank = 256

// New checks parameters against their UBM, and prepares them.
func New(p Parameters, ubm *gmm.Model) (*Model, error) {
	size := len(ubm.Means.Data)
	for _, m := range []vec.Matrix{p.V, p.U, vec.RowVector(p.D)} {
		if m.Rows < 1 || m.Rows > MaxRank || !m.Is(m.Rows, size) {
			return nil, errors.New("the JFA subspaces are malformed")
		}
	}
	return &Model{p, newSubspace(p.U, ubm.Components())}, nil
}

// Session estimates Ux.
func (m *Model) Session(stats gmm.Centred) []float32 { return m.sessions.explain(stats) }

// Compensate takes the session out of statistics.
func (m *Model) Compensate(stats gmm.Centred) gmm.Centred { return stats.Without(m.Session(stats)) }

// DrawPeople returns Vy + Dz for people who do not exist, one a row.
func (m *Model) DrawPeople(people int, rng *rand.Rand) vec.Matrix {
	offsets := vec.Gaussian(people, len(m.D), rng)
	for i := range people {
		row := offsets.Row(i)
		for j, d := range m.D {
			row[j] *= d
		}
	}
	vec.MulAdd(offsets, vec.Gaussian(people, m.V.Rows, rng), vec.NewFactor(m.V))
	return offsets
}

// DrawSessions returns Ux for sessions that never were, one a row.
func (m *Model) DrawSessions(sessions int, rng *rand.Rand) vec.Matrix {
	return vec.Mul(vec.Gaussian(sessions, m.U.Rows, rng), vec.NewFactor(m.U))
}

// Training sets the size of a model and the effort spent on it.
type Training struct {
	PersonRank, SessionRank int
	// Steps is the number of EM steps for each of V, U and D. StepDone follows each.
	Steps    int
	StepDone func()
}

// Train learns V, then U, then D, from the sessions of each person.
func (t Training) Train(people [][]gmm.Centred, rng *rand.Rand) *Model {
	pooled := make([]gmm.Centred, len(people))
	for i, sessions := range people {
		pooled[i] = gmm.Pool(sessions)
	}
	persons := learnSubspace(pooled, t.PersonRank, t.Steps, rng, t.StepDone)

	// Taking out the whole person, not Vy alone, keeps what V lacks out of U.
	var within []gmm.Centred
	for i, sessions := range people {
		own := persons.explain(pooled[i])
		vec.AddScaled(own, 1, pooled[i].Without(own).MAP())
		for _, session := range sessions {
			within = append(within, session.Without(own))
		}
	}
	sessions := learnSubspace(within, t.SessionRank, t.Steps, rng, t.StepDone)

	for i := range people {
		var compensated []gmm.Centred
		for _, session := range people[i] {
			compensated, within = append(compensated, session.Without(sessions.explain(within[0]))), within[1:]
		}
		pooled[i] = gmm.Pool(compensated)
		pooled[i] = pooled[i].Without(persons.explain(pooled[i]))
	}
	return &Model{Parameters{persons.basis, sessions.basis, t.learnDiagonal(pooled)}, sessions}
}

// learnDiagonal runs EM for D, in which each dimension stands alone.
func (t Training) learnDiagonal(people []gmm.Centred) []float32 {
	size := len(people[0].Sums)
	dim := size / len(people[0].Counts)
	diagonal := slices.Repeat([]float32{float32(1 / math.Sqrt(gmm.Relevance))}, size)
	for range t.Steps {
		for i, d := range diagonal {
			var moments float32
			for _, person := range people {
				variance := 1 / (1 + person.Counts[i/dim]*d*d)
				mean := variance * d * person.Sums[i]
				moments += variance + mean*mean
			}
			diagonal[i] = d * float32(math.Sqrt(float64(moments)/float64(len(people))))
		}
		t.StepDone()
	}
	return diagonal
}
