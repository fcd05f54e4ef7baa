package realtime

import (
	"time"

	"mien/api"
	"mien/capture"
	"mien/enroll"
	"mien/realtime/liveness"
)

const (
	// adviceAfter keeps a passing flaw from becoming a prompt.
	adviceAfter = 700 * time.Millisecond
	// darkAfter ends an attempt at a covered camera, once its exposure has had time to settle.
	darkAfter = time.Second
	// Somebody who was not asked to come has left after goneAfter, and only
	// glanced if they stayed for less than that.
	goneAfter = 1500 * time.Millisecond
	// minLikeness is the least cosine between a person and one frame that shows
	// life. It ties the life to the face that matched.
	minLikeness = 0.935
)

// A Question asks a judge about the present look.
type Question func(*Judge) Match

// Claim asks whether the face is one person's.
func Claim(p *enroll.Profile) Question { return func(j *Judge) Match { return j.Verify(p) } }

// Anyone asks whose face it is.
func Anyone(p Profiles) Question { return func(j *Judge) Match { return j.Identify(p) } }

// Terms are what an attempt goes by.
type Terms struct {
	Policy   Policy
	Models   enroll.Models
	Roster   enroll.Roster
	Question Question
	// Liveness is nil to skip the check.
	Liveness liveness.Check
	// Unasked marks an attempt that a face has started by turning up.
	Unasked bool
	Timeout time.Duration
	Prompt  func(api.Prompt)
}

// An Attempt follows frames until a face has matched and shown that it is alive.
//
//	looking --a look passes--> matched --the check passes--> granted
//	   ^                          |
//	   +-----the track ends-------+   (unless a challenge is under way)
type Attempt struct {
	Terms
	viewer *Viewer
	judge  *Judge

	best  Match  // of all looks
	match Match  // the one in force, if it passes
	track uint64 // of that match
	life  liveness.Status

	leastFlaw           capture.Flaw
	began, usable       time.Time
	started, challenged bool
}

// An Outcome is how an attempt ended.
type Outcome struct {
	Reason api.Reason
	Match  Match
	Frames int
}

// NewAttempt returns an attempt that has seen nothing yet.
func NewAttempt(t Terms) *Attempt {
	return &Attempt{Terms: t, viewer: NewViewer(t.Policy, t.Models), judge: NewJudge(t.Policy, t.Models.Background, t.Roster), best: NoMatch}
}

// Limit is how much footage the attempt may take, as things stand.
func (a *Attempt) Limit() time.Duration {
	if a.life == liveness.Challenging {
		return a.Timeout + liveness.LongestChallenge
	}
	return a.Timeout
}

// Observe takes the next frame, and reports whether the attempt wants more.
func (a *Attempt) Observe(o capture.Observation) (more bool) {
	if a.life == liveness.Challenging {
		a.challenged, a.usable = true, o.Time
		a.viewer.Skip(o)
	} else {
		a.advise(o)
		a.matchFace(o)
	}
	if a.Liveness != nil && !o.Repeat && !o.Still {
		var claim *liveness.Claim
		if a.match.Passes() {
			claim = &liveness.Claim{Track: a.track, Shows: a.shows, Prompt: a.Prompt}
		}
		a.life = a.Liveness.Observe(o, claim)
	}
	switch {
	case a.life == liveness.Failed, a.Unasked && o.Time.Sub(a.usable) > goneAfter:
		return false
	case a.match.Passes():
		return !a.granted()
	}
	covered := a.leastFlaw == capture.TooDark && o.Time.Sub(a.began) >= darkAfter
	return !a.viewer.Exhausted() && !covered
}

func (a *Attempt) advise(o capture.Observation) {
	if !a.started {
		a.started, a.began, a.usable = true, o.Time, o.Time
	}
	flaw := o.Flaw()
	a.leastFlaw = max(a.leastFlaw, flaw)
	if flaw == capture.Flawless {
		a.usable = o.Time
	} else if o.Time.Sub(a.usable) >= adviceAfter && !a.match.Passes() { // after a match, liveness has the word
		a.Prompt(api.Prompt{Text: flaw.Advice()})
	}
}

func (a *Attempt) matchFace(o capture.Observation) {
	if o.Face == nil || o.Face.Track != a.track {
		a.match = NoMatch
	}
	if a.match.Passes() {
		a.viewer.Skip(o)
	} else if a.viewer.Observe(o) {
		a.look()
		a.track = o.Face.Track
	}
}

func (a *Attempt) look() {
	a.judge.Look(a.viewer)
	if a.match = a.Question(a.judge); a.match.Margin > a.best.Margin {
		a.best = a.match
	}
}

// shows reports whether one frame is of the person who matched.
func (a *Attempt) shows(face *capture.Face) bool {
	embedding := a.Models.Embedder.Embed(face.Crop)
	embedding = embedding.Unit()
	return embedding.Cosine(&a.match.Profile.Embedding) >= minLikeness
}

func (a *Attempt) granted() bool {
	return a.match.Passes() && (a.Liveness == nil || a.life == liveness.Alive && !a.viewer.stills)
}

// Finish ends the attempt.
func (a *Attempt) Finish() Outcome {
	if a.viewer.Finish() {
		a.look()
	}
	outcome := Outcome{api.NoFace, a.best, a.viewer.Frames()}
	switch {
	case a.granted():
		outcome.Reason, outcome.Match = api.Match, a.match
	case a.Unasked && !a.challenged && !a.viewer.Exhausted() && a.usable.Sub(a.began) < min(goneAfter, a.Timeout/2):
	case a.best.Passes():
		outcome.Reason = api.NotLive
	case a.viewer.Looks() > 0:
		outcome.Reason = api.NoMatch
	case a.leastFlaw == capture.TooDark:
		outcome.Reason = api.TooDark
	}
	return outcome
}
