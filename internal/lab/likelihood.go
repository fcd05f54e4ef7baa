package lab

import (
	"errors"
	"math/rand/v2"

	"mien/capture"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/support/parallel"
	"mien/realtime"
	"mien/solver/gmm"
	"mien/solver/score"
	"mien/solver/vec"
)

// A normed model is a person's MAP offset, and the Z-norm of its scores.
type normed struct {
	offset []float32
	z      score.Norm
}

// likelihoodScorer is systems 1 to 3 of Li and Narayanan: the GMM's likelihood
// ratio, then with ZT-norm, then with JFA too.
func (l *Lab) likelihoodScorer(o Options, g gallery) (scorer, error) {
	model := l.Models.Background
	prepare := func(stats gmm.Centred) gmm.Centred { return stats }
	if o.System == "gmm-jfa" {
		prepare = model.JFA.Compensate
	}
	adapt := func(sessions []gmm.Centred) []float32 {
		return gmm.Pool(parallel.Map(sessions, func(_ int, s gmm.Centred) gmm.Centred { return prepare(s) })).MAP()
	}
	offsets := parallel.Map(g, func(_ int, m *member) []float32 { return adapt(l.sessions(l.crops(m))) })
	if o.System == "gmm" {
		return func(w *realtime.Window) (scores []float64) {
			probe := model.UBM.Centre(w.Stats())
			for _, offset := range offsets {
				scores = append(scores, probe.LikelihoodRatio(offset))
			}
			return scores
		}, nil
	}

	cohort, err := l.cohort(o.Cohort)
	if err != nil {
		return nil, err
	}
	zProbes := parallel.Map(cohort, func(_ int, sessions []gmm.Centred) gmm.Centred { return prepare(sessions[0]) })
	zNorm := func(offset []float32, self int) normed {
		var scores []float64
		for i, probe := range zProbes {
			if i != self {
				scores = append(scores, probe.LikelihoodRatio(offset))
			}
		}
		return normed{offset, score.NewNorm(scores)}
	}
	targets := parallel.Map(offsets, func(_ int, offset []float32) normed { return zNorm(offset, -1) })
	tModels := parallel.Map(cohort, func(i int, sessions []gmm.Centred) normed { return zNorm(adapt(sessions), i) })
	return func(w *realtime.Window) []float64 {
		probe := prepare(model.UBM.Centre(w.Stats()))
		scores, tNorm := zScores(targets, probe), score.NewNorm(zScores(tModels, probe))
		for i := range scores {
			scores[i] = tNorm.Apply(scores[i])
		}
		return scores
	}, nil
}

func zScores(models []normed, probe gmm.Centred) (scores []float64) {
	for _, m := range models {
		scores = append(scores, m.z.Apply(probe.LikelihoodRatio(m.offset)))
	}
	return scores
}

// sessions treats each face as a session of its own.
func (l *Lab) sessions(crops []capture.Crop) (sessions []gmm.Centred) {
	ubm := l.Models.Background.UBM
	for _, stats := range enroll.Segments(ubm, crops)[:len(crops)] {
		sessions = append(sessions, ubm.Centre(stats))
	}
	return sessions
}

// cohort returns the sessions of people who are in no protocol.
func (l *Lab) cohort(dirs []string) ([][]gmm.Centred, error) {
	if len(dirs) == 0 {
		return drawCohort(l.Models.Background), nil
	}
	people, err := l.People(dirs)
	if err != nil {
		return nil, err
	}
	if len(people) < 3 {
		return nil, errors.New("a cohort needs at least 3 people")
	}
	return parallel.Try(people, func(_ int, p background.Person) ([]gmm.Centred, error) {
		crops := make([]capture.Crop, len(p.Clips))
		for i, clip := range p.Clips {
			var err error
			if crops[i], err = capture.DecodeCrop(clip[len(clip)/2]); err != nil {
				return nil, err
			}
		}
		return l.sessions(crops), nil
	})
}

func drawCohort(model *background.Model) (cohort [][]gmm.Centred) {
	const people, sessionsEach = 150, 3
	rng := rand.New(rand.NewPCG(2, 2))
	persons := model.JFA.DrawPeople(people, rng)
	for i := range people {
		offsets := model.JFA.DrawSessions(sessionsEach, rng)
		var sessions []gmm.Centred
		for j := range sessionsEach {
			vec.AddScaled(offsets.Row(j), 1, persons.Row(i))
			sessions = append(sessions, model.Simulate(offsets.Row(j)))
		}
		cohort = append(cohort, sessions)
	}
	return cohort
}
