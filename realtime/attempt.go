package realtime

import (
	"time"

	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/api"
)

const (
	// adviceAfter keeps a passing flaw from becoming a prompt.
	adviceAfter = 700 * time.Millisecond
	// darkAfter ends an attempt at a covered camera, once its exposure has had time to settle.
	darkAfter = 1500 * time.Millisecond
)

// A Question asks a judge about the present look.
type Question func(*Judge) Match

// Claim asks whether the face is one person's.
func Claim(p *enroll.Profile) Question { return func(j *Judge) Match { return j.Verify(p) } }

// Anyone asks whose face it is.
func Anyone(people People) Question { return func(j *Judge) Match { return j.Identify(people) } }

// An Attempt follows frames until its question is answered. It goes by the
// frames' own times, so a recording and a camera give the same result.
type Attempt struct {
	viewer   *Viewer
	judge    *Judge
	question Question
	prompt   func(api.Prompt)

	best          Match
	leastFlaw     capture.Flaw
	began, usable time.Time
	started       bool
}

// An Outcome is how an attempt ended.
type Outcome struct {
	Reason api.Reason
	Match  Match
	Frames int
}

// NewAttempt returns an attempt that sends its guidance to prompt.
func NewAttempt(c config.Config, models enroll.Models, question Question, prompt func(api.Prompt)) *Attempt {
	return &Attempt{
		viewer: NewViewer(c.Method, models), judge: NewJudge(c, models.Background),
		question: question, prompt: prompt, best: NoMatch,
	}
}

// Observe takes the next frame, and reports whether the attempt wants more.
func (a *Attempt) Observe(o capture.Observation) (more bool) {
	if !a.started {
		a.started, a.began, a.usable = true, o.Time, o.Time
	}
	flaw := o.Flaw()
	a.leastFlaw = max(a.leastFlaw, flaw)
	if flaw == capture.Flawless {
		a.usable = o.Time
	} else if o.Time.Sub(a.usable) >= adviceAfter {
		a.prompt(api.Prompt{Text: flaw.Advice()})
	}
	if a.viewer.Observe(o) {
		a.look()
	}
	covered := a.leastFlaw == capture.TooDark && o.Time.Sub(a.began) >= darkAfter
	return !a.best.Passes() && !a.viewer.Exhausted() && !covered
}

func (a *Attempt) look() {
	a.judge.Look(a.viewer.Window())
	if match := a.question(a.judge); match.Margin > a.best.Margin {
		a.best = match
	}
}

// Finish ends the attempt.
func (a *Attempt) Finish() Outcome {
	if a.viewer.Finish() {
		a.look()
	}
	return Outcome{a.reason(), a.best, a.viewer.Frames()}
}

func (a *Attempt) reason() api.Reason {
	switch {
	case a.best.Passes():
		return api.Match
	case a.viewer.Looks() > 0:
		return api.NoMatch
	case a.leastFlaw == capture.TooDark:
		return api.TooDark
	}
	return api.NoFace
}
