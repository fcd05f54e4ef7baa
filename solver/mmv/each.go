package mmv

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"mien/solver/vec"
)

const (
	// slack is how far a correlation may end from its optimal value, as a share of the threshold.
	slack = 0.01
	// A round admits this many atoms at most: neighbouring frames of a video
	// all look promising until one of them is in.
	intake = 16
	// These caps end a frame whose lambda is too small for float32.
	maxRounds, maxSweeps = 200, 200
)

// SolveEach is the paper's comparison method, MSC. It minimises
// |y-Hx|² + lambda·|x|₁ for each frame y on its own (equation 5), by soft
// thresholding one weight at a time. The support is the union of the frames'.
func (d *Dictionary) SolveEach(frames vec.Matrix, lambda float64) Solution {
	rows := map[int][]float32{}
	if !d.accepts(frames) {
		return newSolution(rows, frames.Rows)
	}
	l := lasso{Dictionary: d, threshold: float32(lambda / 2), order: rand.New(rand.NewPCG(0, 0))}
	for frame := range frames.Rows {
		l.solve(frames.Row(frame))
		for _, t := range l.terms {
			if rows[t.index] == nil {
				rows[t.index] = make([]float32, frames.Rows)
			}
			rows[t.index][frame] = t.weight
		}
	}
	return newSolution(rows, frames.Rows)
}

// A lasso solves frame after frame, each from the weights of the last.
type lasso struct {
	*Dictionary
	threshold float32 // no atom's correlation with the optimal residual is larger
	terms     []term
	residual  []float32
	order     *rand.Rand
}

type term struct {
	index  int
	weight float32
}

func (l *lasso) solve(y []float32) {
	l.residual = append(l.residual[:0], y...)
	for _, t := range l.terms {
		vec.AddScaled(l.residual, -t.weight, l.atoms.Row(t.index))
	}
	excess, finest := float32(0), slack*l.threshold/4
	for range maxRounds {
		// While atoms are still coming in, settling finely is wasted.
		settled, goal := false, max(finest, excess/10)
		for i := 0; i < maxSweeps && !settled; i++ {
			settled = l.sweep() <= goal
		}
		l.terms = slices.DeleteFunc(l.terms, func(t term) bool { return t.weight == 0 })
		if excess = l.admit(); settled && excess == 0 && goal == finest {
			return
		}
	}
}

// sweep soft-thresholds each term and returns the largest correction to a correlation.
func (l *lasso) sweep() (largest float32) {
	// Among similar atoms, a fresh order and a step past each minimum both save sweeps.
	const overRelaxation = 1.5
	l.order.Shuffle(len(l.terms), func(i, j int) { l.terms[i], l.terms[j] = l.terms[j], l.terms[i] })
	for i, t := range l.terms {
		atom, stiffness := l.atoms.Row(t.index), l.energies[t.index]/overRelaxation
		pull := t.weight*stiffness + vec.Dot(atom, l.residual)
		weight := (pull - max(-l.threshold, min(pull, l.threshold))) / stiffness
		if step := weight - t.weight; step != 0 {
			vec.AddScaled(l.residual, -step, atom)
			l.terms[i].weight = weight
			largest = max(largest, abs(step)*stiffness)
		}
	}
	return largest
}

// admit adds the atoms that most exceed the threshold, and returns the largest excess.
func (l *lasso) admit() (excess float32) {
	type violator struct {
		index  int
		excess float32
	}
	var violators []violator
	for j := range l.atoms.Rows {
		if over := abs(vec.Dot(l.atoms.Row(j), l.residual)) - l.threshold; over > slack*l.threshold {
			violators = append(violators, violator{j, over})
			excess = max(excess, over)
		}
	}
	slices.SortFunc(violators, func(a, b violator) int { return cmp.Compare(b.excess, a.excess) })
	for _, v := range violators[:min(intake, len(violators))] {
		if !slices.ContainsFunc(l.terms, func(t term) bool { return t.index == v.index }) {
			l.terms = append(l.terms, term{index: v.index})
		}
	}
	return excess
}

func abs(v float32) float32 { return float32(math.Abs(float64(v))) }
