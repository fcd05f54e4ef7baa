package bundle

import (
	"math"
	"slices"

	"mien/api"
	"mien/solver/score"
	"mien/solver/vec"
)

// A Calibration is all that was fitted for one network.
type Calibration struct {
	// Rules has one for each of RuleNames.
	Rules map[string]Rule `json:"rules"`
	// Strangers are the plain cosines between different people.
	Strangers Tails `json:"strangers"`
	// Owners is the fused score that 19 of 20 true claims pass, if the person is enrolled from several pictures.
	Owners float64 `json:"owners"`
	// Cover tells a covered face.
	Cover Cover `json:"cover"`
	// UsualCrowding is the least that Crowding returns.
	UsualCrowding float64 `json:"usual_crowding"`
	// Crowds are the mean embeddings of groups of people who look alike to the network.
	Crowds [][]float32 `json:"crowds"`
}

// The rules. The first two are the daemon's methods, and the lab compares them with the others.
const (
	Fused       = "fused"
	Classic     = "classic"
	Cosine      = "cosine"
	Embedding   = "embedding"
	EmbeddingL1 = "embedding-l1"
)

// RuleNames lists them.
var RuleNames = []string{Fused, Classic, Cosine, Embedding, EmbeddingL1}

func (c *Calibration) complete() bool {
	return len(c.Crowds) > 0 && len(c.Strangers) > 0 && !slices.ContainsFunc(RuleNames, func(name string) bool { return len(c.Rules[name].Impostors) == 0 })
}

// Tails has the impostors' scores under each of several conditions. A rate must hold under the worst.
type Tails []score.Tail

// Threshold returns the score that impostors pass at no more than the given rate. Without any tail, nothing passes it.
func (t Tails) Threshold(rate float64) float64 {
	if len(t) == 0 {
		return math.Inf(1)
	}
	threshold := math.Inf(-1)
	for _, tail := range t {
		threshold = max(threshold, tail.Threshold(rate))
	}
	return threshold
}

// A Rule weighs the cues of a look into one score, and says how high it must be.
type Rule struct {
	// The weights of the cues in api.Scores.
	Embedding   float64 `json:"embedding,omitempty"`
	Noise       float64 `json:"noise,omitempty"`
	Crowding    float64 `json:"crowding,omitempty"`
	EmbeddingL1 float64 `json:"embedding_l1,omitempty"`
	L1          float64 `json:"l1,omitempty"`
	// L1Cap is the share beyond which L1 earns nothing more. A shared room or a
	// weak background model raises impostors' shares, and must not let them in.
	L1Cap float64 `json:"l1_cap,omitempty"`
	// MMV is its weight in Rank.
	MMV float64 `json:"mmv,omitempty"`
	// Impostors are the scores of one look at somebody else.
	Impostors Tails `json:"impostors"`
	// Looks is how much an impostor gains by all the looks of an attempt on video.
	Looks float64 `json:"looks"`
}

// Embeds reports whether the rule needs any embedding.
func (r Rule) Embeds() bool { return r.Embedding != 0 || r.EmbeddingL1 != 0 }

// Score weighs the cues.
func (r Rule) Score(s api.Scores) float64 {
	return r.Embedding*s.Embedding + r.Noise*s.Noise + r.Crowding*s.Crowding + r.EmbeddingL1*s.EmbeddingL1 + r.L1*min(s.L1, r.L1Cap)
}

// Rank orders the people on a shortlist. Only here does MMV count: a stranger,
// too, gets a large share in a small gallery.
func (r Rule) Rank(s api.Scores) float64 { return r.Score(s) + r.MMV*s.MMV }

// safetyFactor is the margin between the fitted rate and the ceiling.
const safetyFactor = 1.25

// Threshold returns the score to pass.
func (r Rule) Threshold(rate float64, video bool) float64 {
	threshold := r.Impostors.Threshold(rate / safetyFactor)
	if video {
		threshold += r.Looks
	}
	return threshold
}

// Lead is how far a winner must be ahead of the runner-up: the step that makes an impostor three times rarer.
func (r Rule) Lead() float64 { return r.Impostors.Threshold(1e-5/3) - r.Impostors.Threshold(1e-5) }

// Crowding returns how much of the cosine between two faces comes from both being
// of one crowd. It is high where the network separates people poorly.
func (c *Calibration) Crowding(a, b []float32) float64 {
	// Faces that are unlike any crowd may be of a kind that training lacked, a
	// child's perhaps. They must not get a lax threshold for that.
	shared := c.UsualCrowding
	for _, crowd := range c.Crowds {
		if len(a) == len(crowd) && len(b) == len(crowd) {
			shared = max(shared, float64(min(vec.Dot(a, crowd), vec.Dot(b, crowd))))
		}
	}
	return shared
}

// LargestGallery returns among how many people a door still names 19 of 20, to the nearest 1, 2 or 5 times a power of ten.
func (c *Calibration) LargestGallery(rate float64) (people int) {
	const largestTried = 50_000
	for power := 1; ; power *= 10 {
		for _, next := range []int{power, 2 * power, 5 * power} {
			if next > largestTried || c.Rules[Fused].Threshold(rate/float64(next), true) > c.Owners {
				return people
			}
			people = next
		}
	}
}

// A Cover weighs the signs that something hides the nose and the mouth. Above 0 it does.
type Cover struct {
	Bias     float64 `json:"bias"`
	Flatness float64 `json:"flatness"`
	Tint     float64 `json:"tint"`
}

// Score weighs what capture.Crop.CoverSigns has measured.
func (c Cover) Score(flatness, tint float64) float64 {
	return c.Bias + c.Flatness*flatness + c.Tint*tint
}
