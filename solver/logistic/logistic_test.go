package logistic_test

import (
	"testing"

	"mien/internal/dev/fixture"
	"mien/solver/logistic"
)

// Between two unit Gaussians, the log-odds are linear, with the means' difference as the weights.
func TestItFindsTheTrueLogOddsWhateverTheClassesSizes(t *testing.T) {
	rng := fixture.Rand(1)
	cloud := func(count int, x, y float64) (points [][]float64) {
		for range count {
			points = append(points, []float64{x + rng.NormFloat64(), y + rng.NormFloat64()})
		}
		return points
	}
	m := logistic.Train(cloud(3000, 2, 0), cloud(12000, 0, 1))
	fixture.Near(t, "first weight", m.Weights[0], 2, 0.1)
	fixture.Near(t, "second weight", m.Weights[1], -1, 0.1)
	fixture.Near(t, "between the means", m.Bias+m.Weights[0]+m.Weights[1]/2, 0, 0.1)
}
