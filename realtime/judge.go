package realtime

import (
	"math"

	"mien/api"
	"mien/capture"
	"mien/enroll"
	"mien/enroll/background"
	"mien/solver/l1"
)

// Epsilon is the share of a supervector that the l1 solution may leave unexplained.
const Epsilon = 0.7

const (
	shortlistSize = 10
	// twins is the cosine from which two records are of one face, and so no rivals.
	twins = 0.98
)

// A Judge compares a window with people. It serves one attempt, and starts
// each l1 solution from its last.
type Judge struct {
	policy Policy
	model  *background.Model
	roster enroll.Roster
	solver *l1.Solver

	// What the present look knows of the window.
	window      *Window
	video       bool
	embedding   capture.Embedding
	embeddings  int
	nearest     []enroll.Neighbour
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

// NewJudge returns a judge for a gallery.
func NewJudge(policy Policy, model *background.Model, roster enroll.Roster) *Judge {
	return &Judge{policy: policy, model: model, roster: roster}
}

// Look turns the judge to a viewer's window, as it is now.
func (j *Judge) Look(v *Viewer) {
	j.window, j.video, j.supervector = v.window, !v.stills, nil
	if j.policy.embeds() {
		j.embedding, j.embeddings = v.window.Embedding()
		j.nearest = j.roster.Nearest(&j.embedding, shortlistSize)
	}
}

// Verify scores a claim.
func (j *Judge) Verify(claim *enroll.Profile) Match {
	m := j.weigh(claim, j.policy.Rate)
	// The likeliest impostors are kin, and kin are often enrolled too.
	for _, rival := range j.nearest {
		if rival.Name != claim.Name && rival.Embedding.Cosine(&claim.Embedding) < twins {
			m.Margin = min(m.Margin, m.Embedding-rival.Cosine)
			break
		}
	}
	return m
}

func (j *Judge) weigh(claim *enroll.Profile, rate float64) Match {
	m := Match{Profile: claim}
	if j.policy.embeds() {
		m.Embedding, m.Noise = j.embedding.Cosine(&claim.Embedding), noise(j.embeddings, claim.Samples)
		m.Crowding = Shipped.Crowds.Around(&claim.Embedding)
	}
	threshold := j.policy.Threshold(rate, j.video)
	// The l1 solution is worth its time only if the largest share would tip the scale.
	if !j.policy.embeds() || j.policy.L1 > 0 && j.policy.Score(m.Scores)+j.policy.L1*j.policy.L1Cap > threshold {
		m.L1 = j.sparseShare(claim)
	}
	m.Margin = j.policy.Score(m.Scores) - threshold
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
