package lab

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/support/parallel"
	"mien/realtime"
	"mien/solver/score"
)

// The weights that fitting chooses from.
var (
	cueWeights      = []float64{0.005, 0.01, 0.015, 0.02, 0.03, 0.04, 0.06}
	crowdingWeights = []float64{0, -0.1, -0.15, -0.2, -0.25, -0.3, -0.35, -0.4}
)

// Fit calibrates the daemon on a protocol, and on people who share a room.
func (l *Lab) Fit(p *Protocol, studios []string) (c realtime.Calibration, err error) {
	const hopeless = 0.91 // no weight on l1 lifts a lower cosine into the tail
	wild, err := l.cues(p, hopeless)
	if err != nil {
		return c, err
	}
	rooms, err := l.studioCues(studios)
	if err != nil {
		return c, err
	}
	var people []*enroll.Profile
	for _, room := range rooms {
		for _, m := range room.gallery {
			people = append(people, m.Profile)
		}
	}
	crowds := newCrowds(people)
	crowds.mark(wild)
	f := fitter{wild: wild.trials()}
	for _, room := range rooms {
		crowds.mark(room)
		f.studio = append(f.studio, room.trials()...)
	}
	if t := firstLooks(realtime.Rule{}, f.wild); len(t.Genuine) < 100 || min(len(t.Impostor), len(f.studio)) < 1000 {
		return c, errors.New("fitting needs 100 true trials, and 1,000 false ones from the protocol and from the studios")
	}
	c = f.calibration(wild)
	c.Crowds = crowds.means("")
	return c, nil
}

// calibration adds one weight at a time.
func (f fitter) calibration(wild cueSheet) (c realtime.Calibration) {
	c.Classic = f.calibrated(realtime.Rule{L1: 1, L1Cap: 1})
	noise, l1Cap := wild.noiseWeight(), stat.Quantile(0.95, stat.Empirical, firstLooks(c.Classic, f.wild).Genuine, nil)
	c.EmbeddingAlone = best(crowdingWeights, f.refusals, func(weight float64) realtime.Rule {
		return f.calibrated(realtime.Rule{Embedding: 1, Noise: noise, Crowding: weight})
	})
	c.Fused = best(cueWeights, f.refusals, func(weight float64) realtime.Rule {
		rule := c.EmbeddingAlone
		rule.L1, rule.L1Cap = weight, rounded(l1Cap)
		return f.calibrated(rule)
	})
	c.Fused = best(cueWeights, wild.closeCalls, func(weight float64) realtime.Rule {
		rule := c.Fused
		rule.MMV = weight
		return rule
	})
	c.Tightening = f.tightening(c.Fused, len(wild.gallery))
	return c
}

// best returns the rule of least cost.
func best(weights []float64, cost func(realtime.Rule) float64, rule func(weight float64) realtime.Rule) realtime.Rule {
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

// tightening is the most that still lets 96% of true probes pass.
func (f fitter) tightening(rule realtime.Rule, people int) realtime.Tightening {
	const unnamed, step = 0.04, 1.05
	t, trials := realtime.Tightening{People: float64(people), Factor: step}, firstLooks(rule, f.wild)
	for t.Factor*step < t.People {
		if _, refused := trials.Rates(rule.Threshold(config.Default().FalseAcceptRate/(t.Factor*step), false)); refused > unnamed {
			break
		}
		t.Factor = rounded(t.Factor * step)
	}
	return t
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
