package realtime

import (
	"mien/capture"
	"mien/capture/bundle"
	"mien/config"
)

// A Policy is a rule, and the ceiling on false accepts in one attempt.
type Policy struct {
	bundle.Rule
	Rate float64
}

// PolicyOf returns the policy that a config asks for.
func PolicyOf(c config.Config, recogniser capture.Recogniser) Policy {
	return Policy{recogniser.Bundle().Rules[string(c.Method)], c.FalseAcceptRate}
}

// noise is how far the means of so few embeddings stray from the true ones.
// That lowers everybody's cosine, an impostor's too, so one threshold would be
// lax for a person who is enrolled well.
func noise(seen, enrolled int) float64 {
	return 1/float64(seen) + 1/float64(enrolled)
}
