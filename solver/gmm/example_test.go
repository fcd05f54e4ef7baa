package gmm_test

import (
	"fmt"
	"math/rand/v2"

	"mien/solver/gmm"
	"mien/solver/vec"
)

func Example() {
	everybody := vec.Matrix{Rows: 4, Cols: 1, Data: []float32{-1, 1, -1, 1}}
	ubm, _ := gmm.Initial(everybody, 1, rand.New(rand.NewPCG(1, 1))).Improve(everybody)

	var alignment gmm.Alignment
	alignment.Align(ubm, vec.Matrix{Rows: 4, Cols: 1, Data: []float32{2, 2, 2, 2}})
	stats := ubm.NewStats()
	stats.Collect(&alignment)

	// Four vectors against a relevance of 12 move the mean a quarter of the way.
	fmt.Println(ubm.Means.Data, "moves by", ubm.Centre(stats).MAP())
	// Output: [0] moves by [0.5]
}
