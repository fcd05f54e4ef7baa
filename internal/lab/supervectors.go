package lab

import (
	"math"
	"math/rand/v2"

	"mien/enroll"
	"mien/internal/support/parallel"
	"mien/realtime"
	"mien/solver/l1"
	"mien/solver/svm"
	"mien/solver/vec"
)

// targetAtoms returns each member's supervectors.
func (l *Lab) targetAtoms(g gallery, supervector func(offset []float32) []float32) []vec.Matrix {
	model := l.Models.Background
	return parallel.Map(g, func(_ int, m *member) (atoms vec.Matrix) {
		for _, stats := range enroll.Segments(model.UBM, l.crops(m)) {
			atoms.Append(supervector(model.Offset(stats)))
		}
		return atoms
	})
}

// svmScorer is system 4: one machine for each person, against the atoms that sparse has.
func (l *Lab) svmScorer(g gallery) scorer {
	const cost = 10 // the classes are separable, so any large value gives the same
	model := l.Models.Background
	others := model.DrawAtoms(model.UBM.MeanShifted)
	machines := parallel.Map(l.targetAtoms(g, model.UBM.MeanShifted), func(i int, own vec.Matrix) *svm.Machine {
		return svm.Train(own, others, cost, rand.New(rand.NewPCG(3, uint64(i))))
	})
	return func(w *realtime.Window) (scores []float64) {
		probe := model.Supervector(w.Stats())
		for _, machine := range machines {
			scores = append(scores, machine.Score(probe))
		}
		return scores
	}
}

// sparseScorer is system 5, in the variants of the paper's Table 2.
func (l *Lab) sparseScorer(o Options, g gallery) scorer {
	model := l.Models.Background
	problem, supervector, ratio := l1.B, model.UBM.MeanShifted, l1.Solution.NormRatio
	if o.Problem == "A" {
		problem = l1.A
	}
	if o.Ratio == "l2" {
		ratio = l1.Solution.ResidualRatio
	}
	epsilon := func([]float32) float64 { return realtime.Epsilon }
	if o.Supervectors == "mean" {
		supervector = model.UBM.MeanSupervector
		// Mean supervectors are nearly alike, so epsilon is the little that sets this one apart.
		common := supervector(make([]float32, len(model.JFA.D)))
		epsilon = func(probe []float32) float64 { return math.Sqrt(max(2-2*float64(vec.Dot(probe, common)), 0)) }
	}
	others := l1.NewDictionary(model.DrawAtoms(supervector))
	targets := parallel.Map(l.targetAtoms(g, supervector), func(_ int, own vec.Matrix) *l1.Dictionary { return l1.NewDictionary(own) })
	return func(w *realtime.Window) (scores []float64) {
		probe := supervector(model.Offset(w.Stats()))
		solver := l1.NewSolver(others, problem, epsilon(probe))
		for _, target := range targets {
			scores = append(scores, ratio(solver.Solve(target, probe)))
		}
		return scores
	}
}
