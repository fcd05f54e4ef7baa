package hmm_test

import (
	"fmt"
	"math"
	"testing"

	"mien/internal/dev/fixture"
	"mien/solver/hmm"
	"mien/solver/vec"
)

// cycle visits three levels in turn, by the given step.
func cycle(step, seed int) vec.Matrix {
	frames := vec.Gaussian(300, 1, fixture.Rand(seed))
	for i := range frames.Data {
		frames.Data[i] = 0.2*frames.Data[i] + float32(i/10*step%3)*3
	}
	return frames
}

func TestBaumWelchNeverLowersTheLikelihood(t *testing.T) {
	for seed := range 5 {
		frames := vec.Gaussian(80, 3, fixture.Rand(seed))
		model, last := hmm.New(frames, 4, []float64{0.1, 0.1, 0.1}), math.Inf(-1)
		for range 20 {
			now := model.LogLikelihood(frames)
			if !(now >= last-1e-2) { // the floor under unseen moves costs a little
				t.Fatalf("the likelihood fell from %v to %v", last, now)
			}
			model.Improve(frames)
			last = now
		}
	}
}

// The order of the frames counts, not only where they lie.
func Example() {
	frames := cycle(1, 1)
	model := hmm.New(frames.Slice(0, 30), 3, []float64{0.01})
	for range 5 {
		model.Improve(frames)
	}
	fmt.Println(model.LogLikelihood(cycle(1, 2)) > model.LogLikelihood(cycle(2, 2))+100)
	// Output: true
}
