package realtime

import (
	"math"
	"math/rand/v2"
	"sync"

	"mien/capture"
	"mien/capture/bundle"
	"mien/solver/l1"
	"mien/solver/vec"
)

const backgroundAtoms = 4000

// DrawStranger returns the embedding of somebody who does not exist: a crowd's mean, and a random rest.
func DrawStranger(c *bundle.Calibration, rng *rand.Rand) capture.Embedding {
	crowd := c.Crowds[rng.IntN(len(c.Crowds))]
	stranger := capture.Embedding(vec.Gaussian(1, len(crowd), rng).Data).Unit()
	vec.Scale(stranger, float32(ownPart(crowd)))
	stranger.Add(1, crowd)
	return stranger.Unit()
}

// ownPart is the length of what sets a member of a crowd apart from its mean.
func ownPart(crowd []float32) float64 { return math.Sqrt(max(1-float64(vec.Dot(crowd, crowd)), 0)) }

// drawn holds the dictionary of each bundle.
var drawn sync.Map

// Strangers returns the background atoms of the sparse decisions on embeddings.
// They are always the same, and nobody's. The first call draws them.
func Strangers(b *bundle.Bundle) *l1.Dictionary {
	if known, ok := drawn.Load(b); ok {
		return known.(*l1.Dictionary)
	}
	var atoms vec.Matrix
	rng := rand.New(rand.NewPCG(5, 5))
	for range backgroundAtoms {
		atoms.Append(DrawStranger(&b.Calibration, rng))
	}
	known, _ := drawn.LoadOrStore(b, l1.NewDictionary(atoms))
	return known.(*l1.Dictionary)
}
