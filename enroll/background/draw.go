package background

import (
	"math/rand/v2"
	"slices"

	"mien/capture/dct"
	"mien/solver/gmm"
	"mien/solver/l1"
	"mien/solver/vec"
)

// The background dictionary is as large as Li and Narayanan's.
const (
	drawnPeople   = 460
	drawnSessions = 10
	drawnFrames   = 8
	drawnNoise    = 0.1 // what JFA leaves unexplained of a session, in standard deviations
)

// Simulate returns the statistics of a short clip whose means lie at offset.
func (m *Model) Simulate(offset []float32) gmm.Centred {
	stats := gmm.Centred{Counts: slices.Clone(m.UBM.Weights), Sums: slices.Clone(offset)}
	vec.Scale(stats.Counts, drawnFrames*dct.Blocks)
	for c, count := range stats.Counts {
		vec.Scale(stats.Sums[c*dct.Dim:][:dct.Dim], count)
	}
	return stats
}

// drawer returns a function that gives one background atom after another, in
// the same memory. They are of people who do not exist, and always the same:
// real ones would give the training people's templates away.
func (m *Model) drawer(supervector func(offset []float32) []float32) func(j int) []float32 {
	rng := rand.New(rand.NewPCG(1, 1))
	people := m.JFA.DrawPeople(drawnPeople, rng)
	// Stretches of one long noise are as good as independent, and far quicker.
	noise := vec.Gaussian(1, 1<<17, rng).Data
	var person []float32
	atom := make([]float32, people.Cols)
	return func(j int) []float32 {
		if j%drawnSessions == 0 {
			person = m.JFA.Compensate(m.Simulate(people.Row(j / drawnSessions))).MAP()
		}
		copy(atom, person)
		vec.AddScaled(atom, drawnNoise, noise[23*j:][:len(atom)])
		return supervector(atom)
	}
}

// DrawAtoms returns the background atoms, as the given function makes
// supervectors of offsets, in place.
func (m *Model) DrawAtoms(supervector func(offset []float32) []float32) (atoms vec.Matrix) {
	next := m.drawer(supervector)
	for j := range drawnPeople * drawnSessions {
		atoms.Append(next(j))
	}
	return atoms
}

// Dictionary returns the background atoms of the l1 problem. The first call draws them.
func (m *Model) Dictionary() *l1.Dictionary {
	m.drawOnce.Do(func() {
		m.dictionary = l1.NewRoundedDictionary(drawnPeople*drawnSessions, len(m.JFA.D), m.drawer(m.UBM.MeanShifted))
	})
	return m.dictionary
}
