package eigenface_test

import (
	"fmt"
	"math/rand/v2"

	"mien/solver/eigenface"
	"mien/solver/vec"
)

func Example() {
	faces := vec.Matrix{Rows: 3, Cols: 3, Data: []float32{
		10, 10, 50,
		12, 11, 50,
		90, 80, 50,
	}}
	coordinates := eigenface.Train(faces, 2, rand.New(rand.NewPCG(1, 1))).Project(faces)
	fmt.Printf("alike %.1f, unlike %.1f\n", vec.Dot(coordinates.Row(0), coordinates.Row(1)), vec.Dot(coordinates.Row(0), coordinates.Row(2)))
	// Output: alike 1.0, unlike -1.0
}
