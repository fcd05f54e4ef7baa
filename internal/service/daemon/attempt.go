package daemon

import (
	"cmp"
	"context"
	"errors"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/service/cameras"
	"mien/realtime"
	"mien/realtime/liveness"
)

// Attempt verifies the request's name, or identifies if it has none. An error
// means that the request was wrong or given up; all else ends in a verdict.
func (d *Daemon) Attempt(ctx context.Context, call Call, request api.AttemptRequest) (api.Verdict, error) {
	v, err := d.Begin(call, request)
	if err != nil {
		return api.Verdict{}, err
	}
	if !v.Refused() {
		err = v.footage.watch(ctx, v.attempt.Limit, v.attempt.Observe)
	}
	return v.End(err)
}

// A Verification is one request on its way to a verdict. It is not for concurrent use.
//
//	Begin --nothing stands in the way--> Feed, frame by frame --> End
//	  +-----------------Refused------------------------------------^
type Verification struct {
	daemon  *Daemon
	footage *footage
	claim   string
	began   time.Time
	// Either of these is set.
	attempt *realtime.Attempt
	refusal api.Verdict
	// Track is, after End, that of the face which was granted or not live.
	Track uint64
	// held lists what End has to give back.
	held []func()
}

// Begin is Attempt for a caller who is watching the camera already. Unless it fails, End must follow.
func (d *Daemon) Begin(call Call, request api.AttemptRequest) (*Verification, error) {
	if err := request.Normalize(len(call.Uploads) > 0); err != nil {
		return nil, err
	}
	if err := d.Offers(request.Liveness); err != nil && !request.SkipLiveness {
		return nil, api.Invalid(err)
	}
	c := d.setup.Settings.Config()
	f, err := d.footage(c, call, request.Camera)
	if err != nil {
		return nil, err
	}
	v := &Verification{daemon: d, footage: f, claim: request.Name, began: time.Now()}
	if reason := v.obstacle(request.Liveness); reason != "" {
		v.refusal = api.NewVerdict(reason, v.claim)
	} else if err := v.start(c, request); err != nil {
		v.refusal = refusal(v.claim, err)
	}
	return v, nil
}

// obstacle returns what rules a grant out before any frame or record is read.
func (v *Verification) obstacle(level api.Liveness) api.Reason {
	if v.lockedOut() {
		return api.LockedOut
	}
	// With many challenges at once, any three turns would answer one of them.
	if level == api.Challenge {
		source := v.daemon.setup.Cameras.Source(v.footage.camera)
		if _, busy := v.daemon.challenging.LoadOrStore(source, true); busy {
			return api.Busy
		}
		v.held = append(v.held, func() { v.daemon.challenging.Delete(source) })
	}
	return v.daemon.Obstacle(v.footage.Call, "")
}

func (v *Verification) start(c config.Config, request api.AttemptRequest) (err error) {
	d, model := v.daemon, v.daemon.Background().Model
	terms := realtime.Terms{
		Policy: realtime.PolicyOf(c, d.setup.Recogniser), Models: enroll.Models{Recogniser: d.setup.Recogniser, Background: model},
		Roster: d.Gallery.Roster(), Timeout: c.Timeout.Duration, Prompt: v.footage.prompt, Unasked: v.footage.Unasked,
	}
	if v.footage.Unasked {
		terms.Policy.Rate *= d.Lockout.RateShare(v.lockTarget())
	}
	if terms.Question, err = d.question(model, v.claim, v.footage.Faces); err != nil {
		return err
	}
	if !request.SkipLiveness {
		terms.Liveness = func(person *enroll.Profile, claim liveness.Claim) liveness.Check {
			return v.check(request.Liveness, person, claim)
		}
	}
	v.attempt, v.held = realtime.NewAttempt(terms), append(v.held, v.footage.occupy())
	return nil
}

// check returns the one for a person who has matched.
func (v *Verification) check(level api.Liveness, person *enroll.Profile, claim liveness.Claim) liveness.Check {
	d := v.daemon
	if person.Passive && v.footage.Door != "" && d.Offers(api.Passive) == nil {
		level = api.Passive
	}
	claim.AtOnce = v.footage.AtOnce
	return d.setup.Liveness.New(level, claim, d.textures.usual(v.footage.camera))
}

// Refused reports whether the verdict stands without any frame.
func (v *Verification) Refused() bool { return v.attempt == nil }

// Prompt tells the person at the camera something.
func (v *Verification) Prompt(p api.Prompt) { v.footage.prompt(p) }

// Said is the prompt in force.
func (v *Verification) Said() api.Prompt { return v.footage.said }

// Feed takes the camera's next frame, and reports whether more are wanted.
func (v *Verification) Feed(o capture.Observation) (more bool) {
	return o.Time.Before(v.began) || v.attempt.Observe(o) && time.Since(v.began) < v.attempt.Limit()
}

// End returns the verdict, and publishes it. The cause is what ended the footage early, if anything did.
func (v *Verification) End(cause error) (api.Verdict, error) {
	verdict := v.refusal
	if _, ofCamera := errors.AsType[cameras.Fault](cause); ofCamera {
		verdict, cause = refusal(v.claim, cause), nil
	} else if cause != nil && v.footage.Unasked { // the caller has broken off, not the visitor
		verdict = api.Verdict{}
	} else if !v.Refused() {
		outcome := v.attempt.Finish()
		v.Track = outcome.Track
		if verdict = v.countTowardsLock(v.confirm(outcome), outcome); verdict.Reason == api.Match && outcome.Challenged != nil {
			v.daemon.learnTexture(v.footage.camera, &outcome.Challenged.Entry, outcome.Texture, false)
		}
	}
	for _, release := range v.held {
		release()
	}
	event := api.Event{Kind: api.Decided, Person: verdict.Person, DryRun: !v.footage.atCamera()}
	if cause != nil {
		if isFailure(verdict) {
			event.Verdict, event.Text = &verdict, "given up"
			v.footage.publish(event)
		}
		return api.Verdict{}, cause
	}
	verdict.ElapsedMS = time.Since(v.began).Milliseconds()
	event.Verdict = new(verdict)
	v.footage.publish(event)
	return verdict, nil
}

// confirm grants only what still stands, now that the face has matched.
func (v *Verification) confirm(outcome realtime.Outcome) api.Verdict {
	verdict, matched := api.NewVerdict(outcome.Reason, v.claim), outcome.Match.Profile
	if verdict.Detail = outcome.Advice; outcome.Reason == api.Match {
		verdict.Person = matched.Name
		if confirmed, err := v.daemon.Gallery.Confirm(*matched); err != nil {
			verdict = refusal(v.claim, err)
		} else if v.daemon.Revocations.Revoked(confirmed.Name, confirmed.ID) {
			verdict = api.NewVerdict(api.NotEnrolled, v.claim)
		} else if reason := cmp.Or(confirmed.Bar(time.Now()), v.footage.objection(&confirmed.Entry)); reason != "" {
			verdict = api.NewVerdict(reason, matched.Name)
		}
	}
	if verdict.Frames = outcome.Frames; matched != nil {
		verdict.Scores = &outcome.Match.Scores
	}
	return verdict
}

// Obstacle returns why a call would refuse a person whatever the camera showed, or "". Without a name, that is anybody.
func (d *Daemon) Obstacle(call Call, name string) api.Reason {
	entry := d.Gallery.Roster().Find(name)
	now := time.Now()
	switch {
	case name != "" && entry == nil:
		return api.NotEnrolled
	case name != "" && entry.Bar(now) != "":
		return entry.Bar(now)
	case d.Revocations.Stale():
		return api.Stale
	case name != "" && d.Lockout.Locked(api.Target{Name: name}):
		return api.LockedOut
	}
	return call.objection(entry)
}

func (d *Daemon) question(model *background.Model, name string, faces []enroll.Digest) (realtime.Question, error) {
	if name == "" {
		return realtime.Anyone(d.profiles(model)), nil
	}
	claim, err := d.Gallery.Profile(name, model, faces...)
	if now := time.Now(); err == nil && claim.Bar(now) != "" {
		err = bar(claim.Bar(now))
	}
	return realtime.Claim(claim), err
}

// profiles reads each record at most once in an attempt.
func (d *Daemon) profiles(model *background.Model) realtime.Profiles {
	read := map[string]*enroll.Profile{}
	return func(name string) *enroll.Profile {
		if _, done := read[name]; !done {
			read[name], _ = d.Gallery.Profile(name, model)
		}
		return read[name]
	}
}

// A bar is a reason in a record itself.
type bar api.Reason

func (b bar) Error() string { return string(b) }

// refusal is the verdict when something other than the face stands in the way.
func refusal(name string, cause error) api.Verdict {
	if reason, barred := errors.AsType[bar](cause); barred {
		return api.NewVerdict(api.Reason(reason), name)
	}
	reason := api.BadRecord
	switch _, ofCamera := errors.AsType[cameras.Fault](cause); {
	case ofCamera:
		reason = api.NoCamera
	case errors.Is(cause, enroll.ErrNotEnrolled):
		return api.NewVerdict(api.NotEnrolled, name)
	}
	verdict := api.NewVerdict(reason, name)
	verdict.Detail = cause.Error()
	return verdict
}
