package lab

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"mien/solver/l1"
	"mien/solver/mmv"
	"mien/solver/vec"
)

// ThreadMS returns the CPU time that work takes on the calling thread, in milliseconds.
func ThreadMS(work func()) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before)
	work()
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after)
	return float64(after.Nano()-before.Nano()) / float64(time.Millisecond)
}

// ReadProblem reads atoms, and the vectors to represent by them.
func ReadProblem(atomsFile, vectorsFile string) (atoms, vectors vec.Matrix, err error) {
	if atoms, err = ReadMatrix(atomsFile); err != nil {
		return atoms, vectors, err
	}
	if vectors, err = ReadMatrix(vectorsFile); err == nil && atoms.Cols != vectors.Cols {
		err = fmt.Errorf("the rows of %s have %d values, and those of %s have %d", atomsFile, atoms.Cols, vectorsFile, vectors.Cols)
	}
	return atoms, vectors, err
}

// SolveL1 solves Problem B for each probe, cold. It returns [x e] and the time for each.
func SolveL1(atoms, probes vec.Matrix, epsilon float64) (solutions vec.Matrix, ms []float64) {
	dictionary := l1.NewDictionary(atoms)
	runtime.GC() // now, rather than on the clock
	for i := range probes.Rows {
		var s l1.Solution
		ms = append(ms, ThreadMS(func() { s = l1.NewSolver(dictionary, l1.B, epsilon).Solve(nil, probes.Row(i)) }))
		solutions.Append(slices.Concat(s.Background, s.Error))
	}
	return solutions, ms
}

// SolveMMV returns X, atoms by frames, and the time that it took.
func SolveMMV(atoms, frames vec.Matrix, lambda float64) (weights vec.Matrix, ms float64) {
	dictionary := mmv.NewDictionary(atoms)
	runtime.GC()
	var s mmv.Solution
	ms = ThreadMS(func() { s = dictionary.Solve(frames, lambda) })
	weights = vec.NewMatrix(atoms.Rows, frames.Rows)
	for i, atom := range s.Support {
		copy(weights.Row(atom), s.Weights.Row(i))
	}
	return weights, ms
}
