package lab

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"mien/enroll"
	"mien/internal/api"
	"mien/internal/parallel"
	"mien/realtime"
	"mien/solver/score"
)

// The weights that fitting chooses from.
var weights = []float64{0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06}

// Fit calibrates the daemon on a protocol, and on impostors who share a room.
func (l *Lab) Fit(p *Protocol, studios []string) (c realtime.Calibration, err error) {
	const hopeless = 0.91 // no weight on l1 lifts a lower cosine into the tail
	sheet, err := l.cues(p, hopeless)
	if err != nil {
		return c, err
	}
	f := fitter{wild: sheet.trials()}
	if f.studio, err = l.studioImpostors(studios); err != nil {
		return c, err
	}
	if t := firstLooks(realtime.Rule{}, f.wild); len(t.Genuine) < 100 || min(len(t.Impostor), len(f.studio)) < 1000 {
		return c, errors.New("fitting needs 100 true trials, and 1,000 false ones from the protocol and from the studios")
	}

	// A typical true claim on another day earns all that l1 has to give.
	l1Cap := rounded(stat.Quantile(0.5, stat.Empirical, firstLooks(realtime.Rule{L1: 1, L1Cap: 1}, f.wild).Genuine, nil))
	c.Classic = f.calibrated(realtime.Rule{L1: 1, L1Cap: 1})
	c.EmbeddingAlone = f.calibrated(realtime.Rule{Embedding: 1, Noise: sheet.noiseWeight()})
	c.Fused = best(func(weight float64) realtime.Rule {
		return f.calibrated(realtime.Rule{Embedding: 1, Noise: c.EmbeddingAlone.Noise, L1: weight, L1Cap: l1Cap})
	}, f.refusals)
	c.Fused = best(func(weight float64) realtime.Rule {
		rule := c.Fused
		rule.MMV = weight
		return rule
	}, sheet.closeCalls)
	return c, nil
}

// best returns the rule of least cost.
func best(rule func(weight float64) realtime.Rule, cost func(realtime.Rule) float64) realtime.Rule {
	costs := parallel.Map(weights, func(_ int, weight float64) float64 { return cost(rule(weight)) })
	return rule(weights[slices.Index(costs, slices.Min(costs))])
}

type fitter struct{ wild, studio []trial }

func firstLooks(rule realtime.Rule, trials []trial) score.Trials {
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

// calibrated sets a rule's threshold. Both kinds of impostor count alike,
// however few the studios give.
func (f fitter) calibrated(rule realtime.Rule) realtime.Rule {
	wild, studio := firstLooks(rule, f.wild).Impostor, firstLooks(rule, f.studio).Impostor
	tail := score.NewTrials(nil, slices.Concat(wild, slices.Repeat(studio, max(len(wild)/len(studio), 1)))).Tail()
	rule.Impostors = score.Tail{Centre: rounded(tail.Centre), Spread: rounded(tail.Spread)}

	var gains []float64
	for _, t := range slices.Concat(f.wild, f.studio) {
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

// refusals sums the share of true claims that are refused, over ceilings around the default.
func (f fitter) refusals(rule realtime.Rule) (sum float64) {
	trials := firstLooks(rule, f.wild)
	for rate := 1e-4; rate > 1e-6; rate /= 1.5 {
		sum += float64(trials.FalseRejects(rule.Impostors.Threshold(rate)))
	}
	return sum
}

// closeCalls sums how far the true person falls short of a clear lead.
func (s cueSheet) closeCalls(rule realtime.Rule) (sum float64) {
	const clearLead = 0.03
	for _, probe := range s.probes {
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
					cosines = append(cosines, mean.Cosine(&probe.embedding))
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

func rounded(x float64) float64 { return math.Round(x*1e5) / 1e5 }
