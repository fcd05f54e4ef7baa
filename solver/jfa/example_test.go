package jfa_test

import (
	"fmt"
	"log"

	"mien/solver/gmm"
	"mien/solver/jfa"
	"mien/solver/vec"
)

func Example() {
	ubm, err := gmm.New(gmm.Parameters{Weights: []float32{1}, Means: vec.NewMatrix(1, 2), Variances: vec.RowVector([]float32{1, 1})})
	if err != nil {
		log.Fatal(err)
	}
	// People differ along the first axis, and sessions along the second.
	model, err := jfa.New(jfa.Parameters{V: vec.RowVector([]float32{1, 0}), U: vec.RowVector([]float32{0, 1}), D: []float32{0.1, 0.1}}, ubm)
	if err != nil {
		log.Fatal(err)
	}
	stats := gmm.Centred{Counts: []float32{1000}, Sums: []float32{500, 2000}}
	fmt.Printf("seen %.1f, compensated %.1f\n", stats.MAP(), model.Compensate(stats).MAP())
	// Output: seen [0.5 2.0], compensated [0.5 0.0]
}
