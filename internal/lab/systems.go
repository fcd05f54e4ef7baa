package lab

import (
	"fmt"
	"math"
	"slices"

	"mien/config"
	"mien/realtime"
)

// Systems are the names that Options.System takes.
const Systems = "fused,classic,embedding,gmm,gmm-zt,gmm-jfa,gmm-svm,sparse,mmv,msc,hmm"

// Options choose a system. Each has a meaning for some systems only.
type Options struct {
	System string
	// Alone judges each claim as if nobody else were enrolled.
	Alone bool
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

// policy returns the daemon's policy for a system that has a threshold.
func (o Options) policy() (policy realtime.Policy, calibrated bool) {
	rule, calibrated := map[string]realtime.Rule{
		"fused": realtime.Shipped.Fused, "classic": realtime.Shipped.Classic, "embedding": realtime.Shipped.EmbeddingAlone,
	}[o.System]
	return realtime.Policy{Rule: rule, Rate: config.Default().FalseAcceptRate}, calibrated
}

func (l *Lab) system(o Options, g gallery) (system, error) {
	if policy, calibrated := o.policy(); calibrated {
		return l.daemonSystem(policy, o.Alone, g), nil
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
	return l.paperSystem(scores, g), err
}

// daemonSystem keeps each claim's best look, and the first look that identifies.
func (l *Lab) daemonSystem(policy realtime.Policy, alone bool, g gallery) system {
	roster, profiles := g.roster(), g.profiles()
	return func(probe footage) (a Answer) {
		identifier := realtime.NewJudge(policy, l.Models.Background, roster)
		verifier := identifier
		if alone {
			verifier = realtime.NewJudge(policy, l.Models.Background, nil)
		}
		l.view(probe, policy, func(v *realtime.Viewer) {
			if a.Scores == nil {
				a.Scores = slices.Repeat([]float64{math.Inf(-1)}, len(g))
			}
			identifier.Look(v)
			verifier.Look(v)
			for i, m := range g {
				a.Scores[i] = max(a.Scores[i], verifier.Verify(m.Profile).Margin)
			}
			if a.Named == "" {
				if match := identifier.Identify(profiles); match.Passes() {
					a.Named = match.Profile.Name
				}
			}
		})
		return a
	}
}

// A scorer compares a window with each member of a gallery.
type scorer func(*realtime.Window) []float64

// paperSystem scores the last window once, and always names the best.
func (l *Lab) paperSystem(scores scorer, g gallery) system {
	return func(probe footage) Answer {
		viewer := l.view(probe, realtime.Policy{}, func(*realtime.Viewer) {})
		if viewer.Looks() == 0 || viewer.Window().Len() == 0 {
			return Answer{}
		}
		a := Answer{Scores: scores(viewer.Window())}
		if best := slices.Max(a.Scores); best > slices.Min(a.Scores) || len(g) == 1 {
			a.Named = g[slices.Index(a.Scores, best)].Name
		}
		return a
	}
}
