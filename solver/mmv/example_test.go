package mmv_test

import (
	"fmt"

	"mien/solver/mmv"
	"mien/solver/vec"
)

func Example() {
	gallery := mmv.NewDictionary(vec.Matrix{Rows: 3, Cols: 3, Data: []float32{
		1, 0, 0, // Alice
		0.8, 0.6, 0, // Alice
		0, 0, 1, // Bob
	}})
	frames := vec.Matrix{Rows: 2, Cols: 3, Data: []float32{
		0.99, 0.1, 0.1,
		0.86, 0.5, 0.1,
	}}
	solution := gallery.Solve(frames, 0.05)
	fmt.Println("support", solution.Support)
	fmt.Printf("residuals %.1f\n", gallery.Residuals(frames, solution, []int{0, 0, 1}, 2))
	// Output:
	// support [0 1]
	// residuals [0.1 1.0]
}
