package gmm

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Stats are the Baum-Welch statistics of some feature vectors.
//
// Every value is a whole multiple of grain. Sums of such values are exact in a
// float64 up to 2^33, so subtracting a frame undoes adding it, bit for bit, and
// a sliding window never drifts.
type Stats struct {
	// Counts holds the sum of each component's posteriors.
	Counts []float64
	// Sums holds each component's posterior-weighted sum of the vectors, in turn.
	Sums []float64
}

const grain = 1. / (1 << 20)

// NewStats returns the statistics of no vectors.
func (m *Model) NewStats() Stats { return newStats(m.Components(), m.Dim()) }

func newStats(components, dim int) Stats {
	return Stats{make([]float64, components), make([]float64, components*dim)}
}

// Collect replaces s with the statistics of an alignment.
func (s Stats) Collect(a *Alignment) {
	s.Clear()
	dim := len(s.Sums) / len(s.Counts) // training asks for the squares too
	for _, share := range a.shares {
		posterior := float64(share.posterior)
		s.Counts[share.component] += posterior
		sums := s.Sums[int(share.component)*dim:][:dim]
		for d, v := range a.moments.Row(int(share.vector))[:dim] {
			sums[d] += posterior * float64(v)
		}
	}
	for _, values := range [][]float64{s.Counts, s.Sums} {
		for i, v := range values {
			values[i] = math.RoundToEven(v/grain) * grain
		}
	}
}

// Clear makes s the statistics of no vectors.
func (s Stats) Clear() {
	clear(s.Counts)
	clear(s.Sums)
}

// Add counts other's vectors in.
func (s Stats) Add(other Stats) { s.addScaled(1, other) }

// Subtract takes out vectors that were added.
func (s Stats) Subtract(other Stats) { s.addScaled(-1, other) }

func (s Stats) addScaled(sign float64, other Stats) {
	floats.AddScaled(s.Counts, sign, other.Counts)
	floats.AddScaled(s.Sums, sign, other.Sums)
}
