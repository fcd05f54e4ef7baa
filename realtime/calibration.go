package realtime

import (
	_ "embed"
	"encoding/json"
	"math"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/solver/score"
)

// A Rule weighs the cues of a look into one score, and says how high it must be.
type Rule struct {
	// The weights. A rule with no weight on the embedding never computes one.
	Embedding, Noise, Crowding, L1 float64
	// L1Cap is the share beyond which l1 earns nothing more. A shared room or a
	// weak background model raises impostors' shares, and must not let them in.
	L1Cap float64
	// MMV is its weight in Rank.
	MMV float64
	// Impostors are the scores of one look at somebody else.
	Impostors score.Tail
	// Looks is how much an impostor gains by all the looks of an attempt on video.
	Looks float64
}

// A Calibration is all that was fitted, by mien-lab fit.
type Calibration struct {
	Fused, Classic Rule
	// EmbeddingAlone is what the lab compares Fused with.
	EmbeddingAlone Rule
	Crowds         Crowds
	Tightening     Tightening
}

// A Tightening divides the rate of each comparison when nobody is claimed.
// Dividing it by the number of people would leave half of a gallery of 200
// unnamed, so up to People it grows only to Factor, and in proportion from there.
type Tightening struct{ People, Factor float64 }

// Among returns the divisor for a gallery.
func (t Tightening) Among(people int) float64 {
	n := float64(people)
	return max(math.Pow(n, math.Log(t.Factor)/math.Log(t.People)), n*t.Factor/t.People)
}

// Crowds are the mean embeddings of groups of people who look alike to the
// network. The tighter a group, the longer its mean.
type Crowds []capture.Embedding

const usualCrowding = 0.88

// Around returns the cosine that a face can expect from strangers of its kind.
// It is high for faces that the network separates poorly.
func (c Crowds) Around(face *capture.Embedding) (cosine float64) {
	// A face that is unlike any crowd may be of a kind that training lacked, a
	// child's perhaps. It must not get a lax threshold for that.
	cosine = usualCrowding
	for i := range c {
		cosine = max(cosine, face.Cosine(&c[i]))
	}
	return cosine
}

//go:embed calibration.json
var calibrationFile []byte

// Shipped is the daemon's calibration.
var Shipped = func() (c Calibration) {
	if err := json.Unmarshal(calibrationFile, &c); err != nil {
		panic(err)
	}
	return c
}()

// A Policy is a rule, and the ceiling on false accepts in one attempt.
type Policy struct {
	Rule
	Rate float64
}

// PolicyOf returns the policy that a config asks for.
func PolicyOf(c config.Config) Policy {
	if c.Method == config.Classic {
		return Policy{Shipped.Classic, c.FalseAcceptRate}
	}
	return Policy{Shipped.Fused, c.FalseAcceptRate}
}

func (r Rule) embeds() bool { return r.Embedding != 0 }

// Score weighs the cues.
func (r Rule) Score(s api.Scores) float64 {
	return r.Embedding*s.Embedding + r.Noise*s.Noise + r.Crowding*s.Crowding + r.L1*min(s.L1, r.L1Cap)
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

// noise is how far the means of so few embeddings stray from the true ones.
// That lowers everybody's cosine, an impostor's too, so one threshold would be
// lax for a person who is enrolled well. The cap keeps poor evidence from earning much.
func noise(seen, enrolled int) float64 {
	return min(1/float64(seen)+1/float64(enrolled), 1)
}
