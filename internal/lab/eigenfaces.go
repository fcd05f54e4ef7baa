package lab

import (
	"math/rand/v2"

	"mien/capture"
	"mien/enroll/background"
	"mien/internal/support/parallel"
	"mien/realtime"
	"mien/solver/eigenface"
	"mien/solver/hmm"
	"mien/solver/mmv"
	"mien/solver/vec"
)

// eigenfaceScorer is the systems of Majumdar and Ward. As there, the
// Eigenfaces are those of the enrolled frames.
func eigenfaceScorer(o Options, g gallery) scorer {
	var all []*capture.Patch
	for _, m := range g {
		all = append(all, m.frames...)
	}
	space := eigenface.Train(background.Pixels(all), o.Eigenfaces, rand.New(rand.NewPCG(4, 4)))
	project := func(frames []*capture.Patch) vec.Matrix { return space.Project(background.Pixels(frames)) }
	sequences := parallel.Map(g, func(_ int, m *member) vec.Matrix { return project(m.frames) })
	if o.System == "hmm" {
		models := trainHMMs(sequences)
		return func(w *realtime.Window) (scores []float64) {
			frames := project(w.Patches())
			for _, model := range models {
				scores = append(scores, model.LogLikelihood(frames)/float64(frames.Rows))
			}
			return scores
		}
	}
	classes := mmv.NewClasses(sequences)
	return func(w *realtime.Window) []float64 {
		frames := project(w.Patches())
		if o.System == "msc" {
			const lambda = 0.1
			return classes.Shares(frames, classes.SolveEach(frames, lambda))
		}
		return classes.Shares(frames, classes.Solve(frames, realtime.LambdaPerFrame*float64(frames.Rows)))
	}
}

func trainHMMs(sequences []vec.Matrix) []*hmm.Model {
	// A state sees a handful of frames, so its variances are floored at a share of everybody's.
	const states, steps, floorShare = 20, 8, 0.3
	floor := make([]float64, sequences[0].Cols)
	for _, sequence := range sequences {
		for i, v := range sequence.Data {
			floor[i%len(floor)] += floorShare*float64(v*v)/float64(sequence.Rows*len(sequences)) + 1e-12
		}
	}
	return parallel.Map(sequences, func(_ int, sequence vec.Matrix) *hmm.Model {
		model := hmm.New(sequence, states, floor)
		for range steps {
			model.Improve(sequence)
		}
		return model
	})
}
