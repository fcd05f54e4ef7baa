// Package score turns the scores of trials into error rates, and normalises
// them. A trial is accepted if its score is above the threshold.
package score

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Trials holds the scores of true and of false claims, both ascending. Rates
// are shares from 0 to 1, and need at least one trial of each kind.
type Trials struct{ Genuine, Impostor []float64 }

// NewTrials sorts the scores in place.
func NewTrials(genuine, impostor []float64) Trials {
	slices.Sort(genuine)
	slices.Sort(impostor)
	return Trials{genuine, impostor}
}

func atMost(ascending []float64, threshold float64) int {
	return sort.Search(len(ascending), func(i int) bool { return ascending[i] > threshold })
}

// FalseRejects counts the true claims that a threshold refuses.
func (t Trials) FalseRejects(threshold float64) int { return atMost(t.Genuine, threshold) }

// FalseAccepts counts the false claims that a threshold lets in.
func (t Trials) FalseAccepts(threshold float64) int {
	return len(t.Impostor) - atMost(t.Impostor, threshold)
}

// Rates returns both error rates at a threshold.
func (t Trials) Rates(threshold float64) (far, frr float64) {
	return float64(t.FalseAccepts(threshold)) / float64(len(t.Impostor)), float64(t.FalseRejects(threshold)) / float64(len(t.Genuine))
}

// Threshold returns the lowest one that accepts at most the given share of false claims.
func (t Trials) Threshold(far float64) float64 {
	return t.Impostor[len(t.Impostor)-1-int(far*float64(len(t.Impostor)))]
}

// FRRAt returns the share of true claims that Threshold(far) refuses.
func (t Trials) FRRAt(far float64) float64 {
	_, frr := t.Rates(t.Threshold(far))
	return frr
}

// EER returns the mean of both rates where they cross.
func (t Trials) EER() float64 {
	cuts := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Genuine, t.Impostor))))
	cross := sort.Search(len(cuts), func(i int) bool {
		far, frr := t.Rates(cuts[i])
		return frr >= far
	})
	eer := 1.0
	for _, cut := range cuts[max(cross-1, 0) : cross+1] {
		far, frr := t.Rates(cut)
		eer = min(eer, (far+frr)/2)
	}
	return eer
}

// A Norm standardises scores by those of a cohort. Z-norm takes them from other
// people's probes against one model, and T-norm from one probe against their models.
type Norm struct{ mean, deviation float64 }

// NewNorm needs at least two scores.
func NewNorm(cohort []float64) Norm {
	mean, deviation := stat.MeanStdDev(cohort, nil)
	return Norm{mean, math.Max(deviation, 1e-12)}
}

// Apply returns a score in the cohort's standard deviations.
func (n Norm) Apply(score float64) float64 { return (score - n.mean) / n.deviation }

// A Tail models the highest impostor scores as those of a normal distribution,
// and so reaches rates that are too low to count.
type Tail struct {
	Centre float64 `json:"centre"`
	Spread float64 `json:"spread"`
}

// Tail fits the top half per cent of the impostors' scores, and at least 50 of them.
func (t Trials) Tail() Tail {
	n := len(t.Impostor)
	top := t.Impostor[n-min(max(n/200, 50), n):]
	deviates := make([]float64, len(top))
	for i := range top {
		deviates[i] = -distuv.UnitNormal.Quantile((float64(len(top)-i) - 0.5) / float64(n))
	}
	centre, spread := stat.LinearRegression(deviates, top, nil, false)
	return Tail{centre, spread}
}

// Threshold returns the score that impostors pass at the given rate.
func (t Tail) Threshold(far float64) float64 {
	return t.Centre - t.Spread*distuv.UnitNormal.Quantile(far)
}
