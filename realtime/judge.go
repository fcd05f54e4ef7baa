package realtime

import (
	"math"

	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/api"
	"mien/solver/l1"
)

// Epsilon is the share of a supervector that the l1 solution may leave unexplained.
const Epsilon = 0.8

// A Judge compares a window with people. It serves one attempt, and starts
// each l1 solution from its last.
type Judge struct {
	method      config.Method
	rate        float64 // the ceiling on false accepts
	calibration Calibration
	model       *background.Model
	solver      *l1.Solver

	// What the present look knows of the window.
	window      *Window
	embedding   capture.Embedding
	supervector []float32 // nil until it is needed
}

// A Match is how well a window fits one person.
type Match struct {
	// Profile is nil if nobody came near.
	Profile *enroll.Profile
	api.Scores
}

// NoMatch is below every other match.
var NoMatch = Match{Scores: api.Scores{Margin: math.Inf(-1)}}

// Passes reports whether the match is good enough for a grant. A NaN is not.
func (m Match) Passes() bool { return m.Profile != nil && m.Margin > 0 }

// NewJudge returns a judge by the config's method and false-accept rate.
func NewJudge(c config.Config, model *background.Model) *Judge {
	return &Judge{method: c.Method, rate: c.FalseAcceptRate, calibration: Shipped, model: model}
}

// Look turns the judge to a window, as it is now.
func (j *Judge) Look(w *Window) {
	j.window, j.supervector = w, nil
	j.embedding, _ = w.Embedding()
}

// Verify scores a claim.
func (j *Judge) Verify(claim *enroll.Profile) Match { return j.verify(claim, j.rate) }

func (j *Judge) verify(claim *enroll.Profile, rate float64) Match {
	m := Match{Profile: claim}
	if j.method == config.Classic {
		m.L1 = j.sparseShare(claim)
		m.Margin = m.L1 - j.calibration.Classic.At(rate)
		return m
	}
	m.Embedding = j.embedding.Cosine(&claim.Embedding)
	m.Margin = m.Embedding - j.calibration.Fused.At(rate)
	if m.Margin > -j.calibration.L1Weight { // else no share could make up for the embedding
		m.L1 = j.sparseShare(claim)
		m.Margin += j.calibration.L1Weight * m.L1
	}
	return m
}

// sparseShare is the paper's l1 norm ratio on Problem B.
func (j *Judge) sparseShare(claim *enroll.Profile) float64 {
	if j.solver == nil {
		j.solver = l1.NewSolver(j.model.Dictionary(), l1.B, Epsilon)
	}
	if j.supervector == nil {
		j.supervector = j.model.Supervector(j.window.Stats())
	}
	return j.solver.Solve(claim.Atoms, j.supervector).NormRatio()
}
