package svm_test

import (
	"fmt"
	"math"
	"testing"

	"mien/internal/dev/fixture"
	"mien/solver/svm"
	"mien/solver/vec"
)

func TestSeparableClassesEndUpAMarginApart(t *testing.T) {
	for seed := range 20 {
		rng := fixture.Rand(seed)
		positive, negative := vec.Gaussian(5, 100, rng), vec.Gaussian(60, 100, rng)
		machine := svm.Train(positive, negative, 100, rng)
		lowest, highest := math.Inf(1), math.Inf(-1)
		for i := range positive.Rows {
			lowest = min(lowest, machine.Score(positive.Row(i)))
		}
		for i := range negative.Rows {
			highest = max(highest, machine.Score(negative.Row(i)))
		}
		fixture.Near(t, "the nearest positive", lowest, 1, 0.03)
		fixture.Near(t, "the nearest negative", highest, -1, 0.03)
	}
}

func ExampleTrain() {
	machine := svm.Train(vec.RowVector([]float32{2, 0}), vec.RowVector([]float32{-2, 0}), 10, fixture.Rand(1))
	fmt.Printf("%.1f\n", machine.Score([]float32{4, 7}))
	// Output: 2.0
}
