package realtime_test

import (
	"testing"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/realtime"
	"mien/realtime/liveness"
)

// A script says what is seen at each moment of an attempt.
type script func(at time.Duration) capture.Observation

func shows(person int) script {
	return func(at time.Duration) capture.Observation {
		return fixture.Seen(person, int(at/fixture.FrameInterval)%8)
	}
}

func (s script) until(end time.Duration, then script) script {
	return func(at time.Duration) capture.Observation {
		if at < end {
			return s(at)
		}
		return then(at)
	}
}

func (s script) with(change func(*capture.Observation)) script {
	return func(at time.Duration) capture.Observation {
		o := s(at)
		change(&o)
		return o
	}
}

// play runs a claim to be person 1, and returns how and when it ended.
func (s script) play(terms realtime.Terms) (reason api.Reason, at time.Duration, prompts []string) {
	terms.Policy, terms.Models, terms.Question, terms.Timeout = realtime.PolicyOf(config.Default(), models.Recogniser), models, realtime.Claim(profile(1)), 8*time.Second
	terms.Prompt = func(p api.Prompt) { prompts = append(prompts, p.Text) }
	attempt := realtime.NewAttempt(terms)
	for ; at < attempt.Limit(); at += fixture.FrameInterval {
		o := s(at)
		if o.Time = time.Unix(0, int64(at)); !attempt.Observe(o) {
			break
		}
	}
	return attempt.Finish().Reason, at, prompts
}

func challenge(ends liveness.Status) realtime.Terms {
	return realtime.Terms{Liveness: func(_ *enroll.Profile, claim liveness.Claim) liveness.Check {
		return (&fixture.Life{Ends: ends}).New(api.Challenge, claim, liveness.Texture{})
	}}
}

func TestHowAnAttemptEnds(t *testing.T) {
	owner, stranger, empty := shows(1), shows(2), shows(fixture.Nobody)
	for name, c := range map[string]struct {
		script
		terms  realtime.Terms
		want   api.Reason
		within time.Duration
	}{
		"the owner":                  {owner, realtime.Terms{}, api.Match, 200 * time.Millisecond},
		"the owner, alive":           {owner, challenge(liveness.Alive), api.Match, 1200 * time.Millisecond},
		"the owner's picture":        {owner, challenge(liveness.Failed), api.NotLive, 1200 * time.Millisecond},
		"the owner after a stranger": {stranger.until(time.Second, owner), realtime.Terms{}, api.Match, 2 * time.Second},
		"a stranger after the match": {owner.until(500*time.Millisecond, stranger), challenge(liveness.Alive), api.NotLive, 600 * time.Millisecond},
		"a stranger":                 {stranger, realtime.Terms{}, api.NoMatch, 5 * time.Second},
		"nobody":                     {empty, realtime.Terms{}, api.NoFace, 8 * time.Second},
		"one frame, repeated":        {owner.with(func(o *capture.Observation) { o.Repeat = true }), realtime.Terms{}, api.NoFace, 8 * time.Second},
		"a covered camera":           {empty.with(func(o *capture.Observation) { o.Brightness = 0 }), realtime.Terms{}, api.TooDark, time.Second},
		"a glance at a door":         {stranger.until(time.Second, empty), realtime.Terms{Unasked: true}, api.NoFace, 3 * time.Second},
	} {
		if reason, at, _ := c.play(c.terms); reason != c.want || at > c.within {
			t.Errorf("%s: %s after %v of footage, want %s within %v", name, reason, at, c.want, c.within)
		}
	}
}

func TestAdviceComesOnlyForAFlawThatLasts(t *testing.T) {
	_, _, prompts := shows(fixture.Nobody).until(500*time.Millisecond, shows(1)).play(realtime.Terms{})
	fixture.Equal(t, "after half a second", prompts, nil)
	_, _, prompts = shows(fixture.Nobody).until(time.Second, shows(1)).play(realtime.Terms{})
	fixture.Says(t, prompts, "Step in front of the camera")
}
