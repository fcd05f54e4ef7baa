package l1_test

import (
	"fmt"

	"mien/solver/l1"
	"mien/solver/vec"
)

func Example() {
	background := l1.NewDictionary(vec.RowVector([]float32{0.5, -0.5, 0.5, -0.5}))
	alice := l1.NewDictionary(vec.RowVector([]float32{0.5, 0.5, 0.5, 0.5}))
	bob := l1.NewDictionary(vec.RowVector([]float32{0.5, 0.5, -0.5, -0.5}))
	probe := []float32{0.6, 0.3, 0.6, 0.3} // mostly Alice

	solver := l1.NewSolver(background, l1.A, 0.15)
	fmt.Printf("alice %.1f\n", solver.Solve(alice, probe).NormRatio())
	fmt.Printf("bob %.1f\n", solver.Solve(bob, probe).NormRatio())
	// Output:
	// alice 0.8
	// bob 0.0
}
