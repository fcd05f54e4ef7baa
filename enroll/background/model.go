// Package background holds what mien knows about faces in general: the UBM,
// the JFA subspaces and the Eigenfaces. It trains, stores and applies them.
package background

import (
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
