package realtime

import (
	"math"
	"slices"
	"time"

	"mien/api"
	"mien/capture"
	"mien/capture/bundle"
	"mien/enroll"
	"mien/solver/l1"
	"mien/solver/vec"
)

// Epsilon is the share of a supervector that the l1 solution may leave unexplained.
const Epsilon = 0.7

// embeddingEpsilon is the same for the part of an embedding that is not its crowd's.
const embeddingEpsilon = 0.45

const shortlistSize = 10

// A Judge compares a window with people. It serves one attempt, and starts
// each l1 solution from its last.
type Judge struct {
	policy                       Policy
	models                       enroll.Models
	roster                       enroll.Roster
	onSupervectors, onEmbeddings *l1.Solver

	// What the present look knows of the window.
	window      *Window
	video       bool
	rate        float64 // this face's share
	embedding   capture.Embedding
	embeddings  vec.Matrix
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
var NoMatch = Match{Margin: math.Inf(-1)}

// Passes reports whether the match is good enough for a grant. A NaN is not.
func (m Match) Passes() bool { return m.Profile != nil && m.Margin > 0 }

// NewJudge returns a judge for a gallery.
func NewJudge(policy Policy, models enroll.Models, roster enroll.Roster) *Judge {
	return &Judge{policy: policy, models: models, roster: roster}
}

// Look turns the judge to a viewer's window, as it is now. It is one of so many faces, which share the rate.
func (j *Judge) Look(v *Viewer, faces int) {
	j.window, j.video, j.rate, j.supervector = v.window, !v.stills, j.policy.Rate/float64(faces), nil
	if j.policy.Embeds() {
		j.embedding, j.embeddings = v.window.Embedding(), v.window.Embeddings()
		j.nearest = j.roster.Nearest(j.embedding, shortlistSize)
	}
}

// Verify scores a claim.
func (j *Judge) Verify(claim *enroll.Profile) Match {
	m := j.weigh(claim, j.rate)
	// The likeliest impostors are kin, and kin are often enrolled too.
	if rivals := j.rivals(claim); len(rivals) > 0 {
		m.Margin = min(m.Margin, m.Embedding-rivals[0].Cosine)
	}
	return m
}

// rivals are the other people who are nearest to the window, and have not expired.
func (j *Judge) rivals(claim *enroll.Profile) []enroll.Neighbour {
	twins := capture.Twins.Cosine(j.models.Recogniser)
	return slices.DeleteFunc(slices.Clone(j.nearest), func(other enroll.Neighbour) bool {
		return other.Name == claim.Name || other.Expired(time.Now()) || other.Embedding.Cosine(claim.Embedding) >= twins
	})
}

func (j *Judge) weigh(claim *enroll.Profile, rate float64) Match {
	p := j.policy
	m, threshold := Match{claim, j.Cues(claim)}, p.Threshold(rate, j.video)
	// An l1 solution is worth its time only if the largest share would tip the scale.
	if p.EmbeddingL1 > 0 && p.Score(m.Scores)+p.EmbeddingL1+p.L1*p.L1Cap > threshold {
		m.EmbeddingL1 = j.EmbeddingWeight(claim)
	}
	if p.L1 > 0 && p.Score(m.Scores)+p.L1*p.L1Cap > threshold {
		m.L1 = j.SupervectorShare(claim)
	}
	m.Margin = p.Score(m.Scores) - threshold
	return m
}

// Cues returns those that need no solver.
func (j *Judge) Cues(claim *enroll.Profile) api.Scores {
	if !j.policy.Embeds() {
		return api.Scores{}
	}
	return cuesOf(j.models.Recogniser.Bundle(), j.embedding, j.embeddings.Rows, claim)
}

func cuesOf(b *bundle.Bundle, mean capture.Embedding, count int, claim *enroll.Profile) api.Scores {
	return api.Scores{
		Embedding: mean.Cosine(claim.Embedding), Noise: noise(count, claim.Samples),
		Crowding: b.Crowding(mean, claim.Embedding),
	}
}

// SupervectorShare is the paper's l1 norm ratio on Problem B.
func (j *Judge) SupervectorShare(claim *enroll.Profile) float64 {
	model := j.models.Background
	if j.onSupervectors == nil {
		j.onSupervectors = l1.NewSolver(model.Dictionary(), l1.B, Epsilon)
	}
	if j.supervector == nil {
		j.supervector = model.Supervector(j.window.Stats())
	}
	return j.onSupervectors.Solve(claim.Atoms, j.supervector).NormRatio()
}

// EmbeddingWeight is the person's weight in the solution of Problem A for the window's embedding.
// The dictionary holds their faces and their mean, their rivals, and drawn strangers.
// Unlike the norm ratio it grows in step with the cosine, so that the impostors' tail can be carried on.
func (j *Judge) EmbeddingWeight(claim *enroll.Profile) (weight float64) {
	strangers := Strangers(j.models.Recogniser.Bundle())
	if size := len(strangers.Atom(0)); len(j.embedding) != size || claim.Embeddings.Cols != size {
		return 0
	}
	if j.onEmbeddings == nil {
		j.onEmbeddings = l1.NewSolver(strangers, l1.A, embeddingEpsilon*ownPart(j.models.Recogniser.Bundle().Crowds[0]))
	}
	atoms := vec.Matrix{Rows: claim.Embeddings.Rows, Cols: claim.Embeddings.Cols, Data: slices.Clone(claim.Embeddings.Data)}
	atoms.Append(claim.Embedding)
	own := atoms.Rows
	for _, rival := range j.rivals(claim) {
		atoms.Append(rival.Embedding)
	}
	for _, w := range j.onEmbeddings.Solve(l1.NewDictionary(atoms), j.embedding).Target[:own] {
		weight += float64(w)
	}
	return min(weight, 1)
}
