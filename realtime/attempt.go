package realtime

import (
	"cmp"
	"maps"
	"slices"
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
	// Liveness returns the check for a face that has matched a person. It is nil to skip that.
	Liveness func(*enroll.Profile, liveness.Claim) liveness.Check
	// Unasked marks an attempt that a face has started by turning up.
	Unasked bool
	Timeout time.Duration
	Prompt  func(api.Prompt)
}

// An Attempt follows the near faces until one has matched and shown that it is alive. Each goes this way:
//
//	looking --a look passes--> matched --the check passes--> granted
//
// What a face has gained ends with its track. While one is being challenged,
// the others wait, and the end of its track ends the attempt.
type Attempt struct {
	Terms
	scene *Scene
	judge *Judge

	candidates map[uint64]*candidate // by track
	challenged *candidate
	granted    *candidate
	failed     bool
	best       Match           // of all looks
	unmatched  map[uint64]bool // by track
	checked    uint64          // the track whose life was checked last

	leastFlaw     capture.Flaw
	began, usable time.Time
	started       bool
}

// A candidate is one face on its way.
type candidate struct {
	track uint64
	match Match
	check liveness.Check // from the match on
}

// An Outcome is how an attempt ended.
type Outcome struct {
	Reason api.Reason
	Match  Match
	Frames int
	// Unmatched counts the tracks that were looked at and never matched.
	Unmatched int
	// Track is that of the face which was granted or not live.
	Track uint64
	// Challenged is the person whose challenge somebody began to answer, if there is one.
	Challenged *enroll.Profile
	// Texture is that of the face that was granted.
	Texture liveness.Texture
	// Advice says what was wrong with a face that was of no use.
	Advice string
}

// NewAttempt returns an attempt that has seen nothing yet.
func NewAttempt(t Terms) *Attempt {
	return &Attempt{
		Terms: t, scene: NewScene(t.Policy, t.Models), judge: NewJudge(t.Policy, t.Models, t.Roster),
		candidates: map[uint64]*candidate{}, unmatched: map[uint64]bool{}, best: NoMatch,
	}
}

// Limit is how much footage the attempt may take, as things stand.
func (a *Attempt) Limit() time.Duration {
	if a.challenged != nil {
		return a.Timeout + liveness.LongestChallenge
	}
	return a.Timeout
}

// Observe takes the next frame, and reports whether the attempt wants more.
func (a *Attempt) Observe(o capture.Observation) (more bool) {
	a.follow(o)
	a.advise(o)
	settled := func(track uint64) bool { return a.challenged != nil || !o.Still && a.candidates[track].match.Passes() }
	a.scene.Observe(o, settled, func(track uint64, v *Viewer) { a.look(a.candidates[track], v) })
	for _, o := range o.Each() {
		if c := a.candidates[o.Face.Track]; c.check != nil && a.granted == nil && !a.failed && !o.Repeat && cmp.Or(a.challenged, c) == c {
			a.checkLife(c, o)
		}
	}
	switch {
	case a.granted != nil, a.failed, a.Unasked && o.Time.Sub(a.usable) > goneAfter:
		return false
	case a.matched():
		return true
	}
	covered := a.leastFlaw == capture.TooDark && o.Time.Sub(a.began) >= darkAfter
	return !a.scene.Exhausted() && !covered
}

// follow keeps a candidate for each face in view.
func (a *Attempt) follow(o capture.Observation) {
	inView := map[uint64]*candidate{}
	for _, o := range o.Each() {
		if inView[o.Face.Track] = a.candidates[o.Face.Track]; inView[o.Face.Track] == nil {
			inView[o.Face.Track] = &candidate{track: o.Face.Track, match: NoMatch}
		}
	}
	a.candidates = inView
	a.failed = a.failed || a.challenged != nil && !slices.Contains(slices.Collect(maps.Values(inView)), a.challenged)
}

func (a *Attempt) matched() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(a.candidates)), func(c *candidate) bool { return c.match.Passes() })
}

func (a *Attempt) advise(o capture.Observation) {
	if !a.started {
		a.started, a.began, a.usable = true, o.Time, o.Time
	}
	flaw := o.LeastFlaw()
	a.leastFlaw = max(a.leastFlaw, flaw)
	if flaw == capture.Flawless || a.challenged != nil {
		a.usable = o.Time
	} else if o.Time.Sub(a.usable) >= adviceAfter && !a.matched() { // after a match, liveness has the word
		a.Prompt(api.Prompt{Text: flaw.Advice()})
	}
}

func (a *Attempt) look(c *candidate, v *Viewer) {
	a.judge.Look(v, a.scene.Faces())
	if c.match = a.Question(a.judge); c.match.Margin > a.best.Margin {
		a.best = c.match
	}
	if a.unmatched[c.track] = true; c.match.Passes() {
		delete(a.unmatched, c.track)
	}
	switch {
	case !c.match.Passes():
	case a.Liveness != nil && !v.stills:
		c.check = a.Liveness(c.match.Profile, a.claim(c.match.Profile, v))
	case a.Liveness == nil && (a.granted == nil || c.match.Margin > a.granted.match.Margin):
		a.granted = c
	}
}

func (a *Attempt) claim(person *enroll.Profile, v *Viewer) liveness.Claim {
	w := &witness{
		person: person, recogniser: a.Models.Recogniser, rate: a.Policy.Rate / float64(a.scene.Faces()),
		embeddings: map[*capture.Face]capture.Embedding{}, identities: map[*capture.Face]liveness.Identity{},
	}
	claim := liveness.Claim{Identify: w.identify, Prompt: a.Prompt}
	for _, e := range v.recent {
		claim.Matched, w.embeddings[e.Face] = append(claim.Matched, e.Observation), e.embedding
	}
	return claim
}

func (a *Attempt) checkLife(c *candidate, o capture.Observation) {
	switch a.checked = c.track; c.check.Observe(o) {
	case liveness.Challenging:
		a.challenged = c
	case liveness.Alive:
		a.granted = c
	case liveness.Failed:
		a.failed = true
	}
}

// Finish ends the attempt.
func (a *Attempt) Finish() Outcome {
	a.scene.Finish(func(v *Viewer) { a.look(new(candidate), v) })
	outcome := Outcome{Reason: api.NoFace, Match: a.best, Frames: a.scene.Frames(), Track: a.checked, Unmatched: len(a.unmatched)}
	if a.challenged != nil && liveness.Guessed(a.challenged.check) {
		outcome.Challenged = a.challenged.match.Profile
	}
	switch {
	case a.granted != nil:
		if outcome.Reason, outcome.Match = api.Match, a.granted.match; a.granted.check != nil {
			outcome.Texture = a.granted.check.Texture()
		}
	case a.Unasked && a.challenged == nil && !a.failed && !a.scene.Exhausted() && a.usable.Sub(a.began) < min(goneAfter, a.Timeout/2):
	case a.best.Passes():
		outcome.Reason = api.NotLive
	case a.scene.Looks() > 0:
		outcome.Reason = api.NoMatch
	case a.leastFlaw == capture.TooDark:
		outcome.Reason = api.TooDark
	case a.leastFlaw > capture.NoFace:
		outcome.Advice = a.leastFlaw.Advice()
	}
	return outcome
}
