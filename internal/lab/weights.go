package lab

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"mien/api"
	"mien/capture/bundle"
	"mien/enroll"
	"mien/internal/support/parallel"
	"mien/solver/score"
)

// The weights that fitting chooses from. Those of the cues are in spreads of the strangers' cosines.
var (
	cueWeights      = []float64{0.1, 0.25, 0.5, 1, 2, 4, 8}
	crowdingWeights = []float64{0, -0.25, -0.5, -0.75, -1}
)

// A fitter chooses weights and thresholds.
type fitter struct {
	sheets []cueSheet // of the protocols
	// conditions hold the trials of each protocol, of the studios, and then those within each crowd.
	conditions [][]trial
}

// calibrate adds the cues in turn.
func (f fitter) calibrate(c *bundle.Calibration) {
	c.UsualCrowding = f.floorCrowding()
	cosine, classic := f.calibrated(bundle.Rule{Embedding: 1}), f.calibrated(bundle.Rule{L1: 1, L1Cap: 1})
	spread, owners := cosine.Impostors[0].Spread, func(rule bundle.Rule) []float64 { return firstLooks(rule, f.conditions[0]).Genuine }
	embedding := best(crowdingWeights, f.refusals, func(weight float64) bundle.Rule {
		return f.calibrated(bundle.Rule{Embedding: 1, Noise: f.sheets[0].noiseWeight(), Crowding: weight})
	})
	// These two are chosen together, since each does part of the other's work.
	fused := best(crowdingWeights, f.refusals, func(crowding float64) bundle.Rule {
		return best(cueWeights, f.refusals, func(weight float64) bundle.Rule {
			return f.calibrated(bundle.Rule{Embedding: 1, Noise: embedding.Noise, Crowding: crowding, EmbeddingL1: rounded(weight * spread)})
		})
	})
	fused.L1Cap = rounded(stat.Quantile(0.95, stat.Empirical, owners(classic), nil))
	add := func(cost func(bundle.Rule) float64, weightIn func(*bundle.Rule) *float64) {
		fused = best(cueWeights, cost, func(weight float64) bundle.Rule {
			rule := fused
			*weightIn(&rule) = rounded(weight * spread)
			return f.calibrated(rule)
		})
	}
	add(f.refusals, func(r *bundle.Rule) *float64 { return &r.L1 })
	add(f.closeCalls, func(r *bundle.Rule) *float64 { return &r.MMV })
	c.Rules = map[string]bundle.Rule{
		bundle.Fused: fused, bundle.Classic: classic, bundle.Cosine: cosine, bundle.Embedding: embedding,
		bundle.EmbeddingL1: f.calibrated(bundle.Rule{EmbeddingL1: 1}),
	}
	c.Strangers, c.Owners = cosine.Impostors[:len(f.sheets)], rounded(stat.Quantile(0.05, stat.Empirical, owners(fused), nil))
}

// best returns the rule of least cost.
func best(weights []float64, cost func(bundle.Rule) float64, rule func(weight float64) bundle.Rule) bundle.Rule {
	rules := parallel.Map(weights, func(_ int, weight float64) bundle.Rule { return rule(weight) })
	costs := parallel.Map(rules, func(_ int, rule bundle.Rule) float64 { return cost(rule) })
	return rules[slices.Index(costs, slices.Min(costs))]
}

// impostors returns the false claims of all conditions, the least crowded first.
func (f fitter) impostors() []trial {
	trials := slices.DeleteFunc(slices.Concat(f.conditions[:len(f.sheets)+1]...), func(t trial) bool { return t.genuine })
	slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(a.looks[0].Crowding, b.looks[0].Crowding) })
	return trials
}

// floorCrowding raises every trial's to the strangers' median, which it returns.
func (f fitter) floorCrowding() float64 {
	impostors := f.impostors()
	usual := rounded(impostors[len(impostors)/2].looks[0].Crowding)
	for _, t := range slices.Concat(f.conditions...) {
		for i := range t.looks {
			t.looks[i].Crowding = max(t.looks[i].Crowding, usual)
		}
	}
	return usual
}

func firstLooks(rule bundle.Rule, trials []trial) score.Trials {
	var genuine, impostor []float64
	for _, t := range trials {
		if t.genuine {
			genuine = append(genuine, rule.Score(t.looks[0]))
		} else {
			impostor = append(impostor, rule.Score(t.looks[0]))
		}
	}
	return score.NewTrials(genuine, impostor)
}

// calibrated gives a rule the impostors' tail under each condition, and what they gain by more looks.
func (f fitter) calibrated(rule bundle.Rule) bundle.Rule {
	rule.Impostors = nil
	for _, trials := range f.conditions[:len(f.sheets)+1] {
		rule.Impostors = append(rule.Impostors, firstLooks(rule, trials).Tail())
	}
	if crowds := f.conditions[len(f.sheets)+1:]; len(crowds) > 0 {
		rule.Impostors = append(rule.Impostors, hardestCrowd(rule, crowds))
	}
	for i, tail := range rule.Impostors {
		rule.Impostors[i] = score.Tail{Centre: rounded(tail.Centre), Spread: rounded(tail.Spread)}
	}
	var gains []float64
	for _, t := range f.conditions[len(f.sheets)] {
		if !t.genuine && len(t.looks) > 1 {
			top := slices.MaxFunc(t.looks, func(a, b api.Scores) int { return cmp.Compare(rule.Score(a), rule.Score(b)) })
			gains = append(gains, rule.Score(top)-rule.Score(t.looks[0]))
		}
	}
	if len(gains) > 0 {
		rule.Looks = rounded(stat.Mean(gains, nil))
	}
	return rule
}

// hardestCrowd is the tail of the crowd whose impostors score highest. One crowd has
// trials enough to tell its level, but not how its tail falls off, so they share that.
func hardestCrowd(rule bundle.Rule, crowds [][]trial) score.Tail {
	var excesses []float64
	highest := math.Inf(-1)
	for _, trials := range crowds {
		scores := firstLooks(rule, trials).Impostor
		level := stat.Quantile(0.99, stat.Empirical, scores, nil)
		for _, s := range scores {
			excesses = append(excesses, s-level)
		}
		highest = max(highest, level)
	}
	tail := score.NewTrials(nil, excesses).Tail()
	tail.Centre += highest
	return tail
}

// refusals sums the protocols' refused true claims, over the rates from a lax claim's to a large gallery's.
func (f fitter) refusals(rule bundle.Rule) (sum float64) {
	for _, trials := range f.conditions[:len(f.sheets)] {
		scores := firstLooks(rule, trials)
		for rate := 1e-4; rate > 1e-8; rate /= 1.5 {
			sum += float64(scores.FalseRejects(rule.Impostors.Threshold(rate)))
		}
	}
	return sum
}

// closeCalls sums how far the true person falls short of a clear lead.
func (f fitter) closeCalls(rule bundle.Rule) (sum float64) {
	clearLead := 6 * rule.Lead()
	for _, sheet := range f.sheets {
		for _, probe := range sheet.probes {
			own, bestOther := math.Inf(1), math.Inf(-1)
			for _, t := range probe.trials {
				if t.genuine {
					own = rule.Rank(t.looks[0])
				} else {
					bestOther = max(bestOther, rule.Rank(t.looks[0]))
				}
			}
			sum += max(clearLead-(own-bestOther), 0)
		}
	}
	return sum
}

// noiseWeight measures how much the highest impostor cosines sink when people
// are enrolled from fewer faces.
func (s cueSheet) noiseWeight() float64 {
	const most = 3
	var noises, thresholds []float64
	for faces := 1; faces <= most; faces++ {
		var cosines []float64
		for _, m := range s.gallery {
			if m.Samples < most {
				continue
			}
			mean := enroll.NewEntry(m.Name, &enroll.Record{Samples: m.record.Samples[:faces]}).Embedding
			for _, probe := range s.probes {
				if probe.Person != m.Name && len(probe.trials) > 0 {
					cosines = append(cosines, mean.Cosine(probe.embedding))
				}
			}
		}
		if len(cosines) == 0 {
			return 0
		}
		noises, thresholds = append(noises, 1/float64(faces)), append(thresholds, score.NewTrials(nil, cosines).Tail().Threshold(1e-4))
	}
	_, slope := stat.LinearRegression(noises, thresholds, nil, false)
	return rounded(max(-slope, 0))
}
