package score_test

import (
	"fmt"
	"math"
	"testing"

	"mien/internal/dev/fixture"
	"mien/solver/score"
)

func normal(n int, mean float64, seed int) []float64 {
	rng, scores := fixture.Rand(seed), make([]float64, n)
	for i := range scores {
		scores[i] = mean + rng.NormFloat64()
	}
	return scores
}

func TestRatesOfTwoNormalDistributions(t *testing.T) {
	trials := score.NewTrials(normal(50000, 2, 1), normal(200000, 0, 2))
	fixture.Near(t, "EER", trials.EER(), 0.1587, 0.003)
	fixture.Near(t, "threshold at 1e-2", trials.Threshold(1e-2), 2.326, 0.03)
	fixture.Near(t, "FRR at 1e-2", trials.FRRAt(1e-2), 0.628, 0.01)
	fixture.Near(t, "the tail at 1e-6", trials.Tail().Threshold(1e-6), 4.753, 0.2)
}

func TestAThresholdNeverAcceptsMoreThanAsked(t *testing.T) {
	for seed := range 100 {
		impostors := normal(1+seed*7, 0, seed)
		for i := range impostors {
			impostors[i] = math.Round(impostors[i] * 3) // ties
		}
		trials, far := score.NewTrials([]float64{0}, impostors), fixture.Rand(seed).Float64()
		if got, _ := trials.Rates(trials.Threshold(far)); got > far {
			t.Fatalf("asked for %v, got %v", far, got)
		}
	}
}

func TestATrialWithoutAFaceIsRefused(t *testing.T) {
	none := math.Inf(-1)
	trials := score.NewTrials([]float64{none, 1}, []float64{none, none})
	fixture.Equal(t, "FRR", trials.FRRAt(1e-3), 0.5)
	fixture.Equal(t, "EER", trials.EER(), 0.25)
}

func Example() {
	trials := score.NewTrials([]float64{0.4, 0.7, 0.8, 0.9}, []float64{0.1, 0.2, 0.3, 0.5})
	fmt.Println(trials.EER(), trials.FalseAccepts(0.6), trials.FalseRejects(0.6))
	fmt.Println(score.NewNorm([]float64{1, 2, 3}).Apply(5))
	// Output:
	// 0.125 0 1
	// 3
}
