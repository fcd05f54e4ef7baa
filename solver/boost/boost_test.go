package boost_test

import (
	"math"
	"testing"

	"mien/internal/dev/fixture"
	"mien/solver/boost"
)

func TestTreesLearnARingAndIgnoreNoise(t *testing.T) {
	rng := fixture.Rand(1)
	draw := func() (inside, outside [][]float64) {
		for range 3000 {
			if point := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}; math.Hypot(point[0], point[2]) < 1 {
				inside = append(inside, point)
			} else {
				outside = append(outside, point)
			}
		}
		return inside, outside
	}
	inside, outside := draw()
	m, wrong := boost.Train(inside, outside, 60, 3), 0.0
	inside, outside = draw()
	for i, point := range append(inside, outside...) {
		if m.Score(point) > 0 != (i < len(inside)) {
			wrong++
		}
	}
	fixture.Near(t, "the share of new points on the wrong side", wrong/3000, 0, 0.03)
}
