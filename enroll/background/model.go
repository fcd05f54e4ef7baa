// Package background holds what mien knows about faces in general: the UBM,
// the JFA subspaces and the Eigenfaces. It trains, stores and applies them.
package background

import (
	"math/rand/v2"
	"slices"
	"sync"

	"mien/capture"
	"mien/capture/dct"
	"mien/solver/eigenface"
	"mien/solver/gmm"
	"mien/solver/jfa"
	"mien/solver/l1"
	"mien/solver/vec"
)

// A Model holds aggregate statistics only, never a sample of one person. It is
// safe for concurrent use.
type Model struct {
	UBM        *gmm.Model
	JFA        *jfa.Model
	Eigenfaces *eigenface.Space
	// People is how many it was trained on.
	People int
	// Fingerprint identifies the model's file.
	Fingerprint string

	drawOnce   sync.Once
	dictionary *l1.Dictionary
}

// Stats returns the statistics of some views of a face.
func Stats(ubm *gmm.Model, patches []*capture.Patch) gmm.Stats {
	var features vec.Matrix
	var alignment gmm.Alignment
	new(dct.Extractor).Extract(&features, patches...)
	alignment.Align(ubm, features)
	stats := ubm.NewStats()
	stats.Collect(&alignment)
	return stats
}

// Offset is how far a face moves the UBM's means, once its session is taken out.
func (m *Model) Offset(stats gmm.Stats) []float32 {
	return m.JFA.Compensate(m.UBM.Centre(stats)).MAP()
}

// Supervector returns the mean-shifted supervector of a face.
func (m *Model) Supervector(stats gmm.Stats) []float32 { return m.UBM.MeanShifted(m.Offset(stats)) }

// Pixels returns equalised patches, one a row, as Eigenfaces take them.
func Pixels(patches []*capture.Patch) vec.Matrix {
	pixels := vec.NewMatrix(len(patches), capture.PatchPixels)
	for i, patch := range patches {
		patch.Equalize((*capture.Patch)(pixels.Row(i)))
	}
	return pixels
}

// Coordinates projects patches onto the Eigenfaces.
func (m *Model) Coordinates(patches []*capture.Patch) vec.Matrix {
	return m.Eigenfaces.Project(Pixels(patches))
}

// The background dictionary is as large as Li and Narayanan's.
const (
	DrawnPeople   = 460
	DrawnSessions = 10
	drawnFrames   = 8
	drawnNoise    = 0.1 // what is left of a session after compensation, in standard deviations
)

// DrawOffsets returns Offset for sessions of people who do not exist, always
// the same ones. Real ones would give the training people's templates away.
func (m *Model) DrawOffsets() vec.Matrix {
	rng := rand.New(rand.NewPCG(1, 1))
	people := m.JFA.DrawPeople(DrawnPeople, rng)
	offsets := vec.Gaussian(DrawnPeople*DrawnSessions, people.Cols, rng)
	vec.Scale(offsets.Data, drawnNoise)
	counts := slices.Clone(m.UBM.Weights)
	vec.Scale(counts, drawnFrames*dct.Blocks)
	for i := range people.Rows {
		vec.Scale(people.Row(i), -1) // taking its negative out of no data leaves the person
		stats := gmm.Centred{Counts: counts, Sums: make([]float32, people.Cols)}.Without(people.Row(i))
		person := m.JFA.Compensate(stats).MAP()
		for j := range DrawnSessions {
			vec.AddScaled(offsets.Row(i*DrawnSessions+j), 1, person)
		}
	}
	return offsets
}

// Dictionary returns the background atoms of the l1 problem. The first call draws them.
func (m *Model) Dictionary() *l1.Dictionary {
	m.drawOnce.Do(func() {
		atoms := m.DrawOffsets()
		for i := range atoms.Rows {
			m.UBM.MeanShifted(atoms.Row(i))
		}
		m.dictionary = l1.NewDictionary(atoms)
	})
	return m.dictionary
}
