package lab

import (
	"fmt"
	"math"
	"slices"

	"mien/capture/bundle"
	"mien/config"
	"mien/realtime"
)

// Systems are the names that Options.System takes.
const Systems = "fused,classic,cosine,embedding,embedding-l1,gmm,gmm-zt,gmm-jfa,gmm-svm,sparse,mmv,msc,hmm"

// Options choose a system. Each has a meaning for some systems only.
type Options struct {
	System string
	// Alone judges each claim as if nobody else were enrolled.
	Alone bool
	// Gallery is how many people to identify among, if simulated ones are to be added.
	Gallery int
	// Cohort holds the folders of people for ZT-norm. Without any, they are drawn from the JFA model.
	Cohort []string
	// The variants of sparse.
	Problem, Supervectors, Ratio string
	Eigenfaces                   int
}

// String names the system and its variant.
func (o Options) String() string {
	switch o.System {
	case "sparse":
		return fmt.Sprintf("sparse (Problem %s, %s, %s ratio)", o.Problem, o.Supervectors, o.Ratio)
	case "mmv", "msc", "hmm":
		return fmt.Sprintf("%s (%d Eigenfaces)", o.System, o.Eigenfaces)
	}
	if o.Alone {
		return o.System + " (alone)"
	}
	return o.System
}

// calibrated reports whether the system is one of the daemon's rules, and so has a threshold.
func (o Options) calibrated() bool { return slices.Contains(bundle.RuleNames, o.System) }

func (l *Lab) system(o Options, g gallery) (system, error) {
	if o.calibrated() {
		return l.daemonSystem(o, g), nil
	}
	var scores scorer
	var err error
	switch o.System {
	case "gmm", "gmm-zt", "gmm-jfa":
		scores, err = l.likelihoodScorer(o, g)
	case "gmm-svm":
		scores = l.svmScorer(g)
	case "sparse":
		scores = l.sparseScorer(o, g)
	case "mmv", "msc", "hmm":
		scores = eigenfaceScorer(o, g)
	default:
		err = fmt.Errorf("there is no system %q", o.System)
	}
	return paperSystem(scores, g), err
}

// daemonSystem keeps each claim's best look, and the first look that identifies.
func (l *Lab) daemonSystem(o Options, g gallery) system {
	c, everybody := config.Default(), l.filled(g, o.Gallery)
	c.Method = config.Method(o.System)
	policy, roster, profiles := realtime.PolicyOf(c, l.Models.Recogniser), everybody.roster(), everybody.profiles()
	return system{policy, func() (func(*realtime.Viewer), func() Answer) {
		var a Answer
		identifier := realtime.NewJudge(policy, l.Models, roster)
		verifier := identifier
		if o.Alone {
			verifier = realtime.NewJudge(policy, l.Models, nil)
		}
		look := func(v *realtime.Viewer) {
			if a.Scores == nil {
				a.Scores = slices.Repeat([]float64{math.Inf(-1)}, len(g))
			}
			identifier.Look(v, 1)
			verifier.Look(v, 1)
			for i, m := range g {
				a.Scores[i] = max(a.Scores[i], verifier.Verify(m.Profile).Margin)
			}
			if a.Named == "" {
				if match := identifier.Identify(profiles); match.Passes() {
					a.Named = match.Profile.Name
				}
			}
		}
		return look, func() Answer { return a }
	}}
}

// A scorer compares a window with each member of a gallery.
type scorer func(*realtime.Window) []float64

// paperSystem scores the last window once, and always names the best.
func paperSystem(scores scorer, g gallery) system {
	return system{begin: func() (func(*realtime.Viewer), func() Answer) {
		var last *realtime.Window
		return func(v *realtime.Viewer) { last = v.Window() }, func() (a Answer) {
			if last == nil {
				return a
			}
			a.Scores = scores(last)
			if best := slices.Max(a.Scores); best > slices.Min(a.Scores) || len(g) == 1 {
				a.Named = g[slices.Index(a.Scores, best)].Name
			}
			return a
		}
	}}
}
