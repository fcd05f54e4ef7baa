package daemon

import (
	"context"
	"errors"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/realtime"
	"mien/realtime/liveness"
)

// Attempt verifies the request's name, or identifies if it has none. An error
// means that the request was wrong or given up; all else ends in a verdict.
func (d *Daemon) Attempt(ctx context.Context, call Call, request api.AttemptRequest) (api.Verdict, error) {
	began, s, dryRun := time.Now(), d.snapshot.Load(), len(call.Uploads) > 0
	if err := request.Normalize(dryRun); err != nil {
		return api.Verdict{}, err
	}
	f, err := d.footage(s, call, request.Camera)
	if err != nil {
		return api.Verdict{}, err
	}
	decide := d.decide
	if f.camera != nil {
		decide = d.decideGuarded
	}
	verdict, err := decide(ctx, s, f, request)
	if err != nil {
		// What counts towards a lock belongs in the audit log.
		if verdict.Reason == api.NoMatch || verdict.Reason == api.NotLive {
			f.publish(api.Event{Kind: api.Decided, Person: verdict.Person, DryRun: dryRun, Verdict: &verdict, Text: "given up"})
		}
		return api.Verdict{}, err
	}
	verdict.ElapsedMS = time.Since(began).Milliseconds()
	f.publish(api.Event{Kind: api.Decided, Person: verdict.Person, DryRun: dryRun, Verdict: new(verdict)})
	return verdict, nil
}

// decide returns the verdict so far even if the caller gives up.
func (d *Daemon) decide(ctx context.Context, s *snapshot, f *footage, request api.AttemptRequest) (api.Verdict, error) {
	terms := realtime.Terms{
		Policy: realtime.PolicyOf(s.config), Models: enroll.Models{Embedder: d.setup.Embedder, Background: s.model},
		Roster: d.gallery.Roster(), Timeout: s.config.Timeout.Duration, Prompt: f.prompt, Unasked: f.unasked(request),
	}
	if d.outOfDate() {
		return api.NewVerdict(api.Stale, request.Name), nil
	}
	var err error
	if terms.Question, err = d.question(s, request.Name); err != nil {
		return refusal(request.Name, err), nil
	}
	if !request.SkipLiveness {
		terms.Liveness = liveness.New(request.Liveness)
	}
	if f.Door != nil {
		f.prompt(api.Prompt{Action: api.LookAhead, Text: "Look at the camera"})
	}
	attempt := realtime.NewAttempt(terms)
	err = f.watch(ctx, attempt.Limit, attempt.Observe)
	if _, ofCamera := errors.AsType[cameraFault](err); ofCamera {
		return refusal(request.Name, err), nil
	}
	if err != nil && terms.Unasked { // the door has broken off, not the visitor
		return api.Verdict{}, err
	}
	return d.verdict(f.Call, request.Name, attempt.Finish()), err
}

func (d *Daemon) verdict(call Call, claim string, outcome realtime.Outcome) api.Verdict {
	verdict, matched := api.NewVerdict(outcome.Reason, claim), outcome.Match.Profile
	if outcome.Reason == api.Match {
		verdict.Person = matched.Name
		if confirmed, err := d.gallery.Confirm(*matched); err != nil {
			verdict = refusal(claim, err)
		} else if d.revokedElsewhere(confirmed) {
			verdict = api.NewVerdict(api.NotEnrolled, claim)
		} else if call.Admits != nil && !call.Admits(confirmed) {
			verdict = api.NewVerdict(api.NotAllowed, matched.Name)
		}
	}
	if verdict.Frames = outcome.Frames; matched != nil {
		verdict.Scores = &outcome.Match.Scores
	}
	return verdict
}

func (d *Daemon) question(s *snapshot, name string) (realtime.Question, error) {
	if name == "" {
		return realtime.Anyone(d.profiles(s)), nil
	}
	claim, err := d.gallery.Profile(name, s.model)
	if err == nil && claim.Expired(time.Now()) {
		err = enroll.ErrExpired
	}
	return realtime.Claim(claim), err
}

// profiles reads each record at most once in an attempt.
func (d *Daemon) profiles(s *snapshot) realtime.Profiles {
	read := map[string]*enroll.Profile{}
	return func(name string) *enroll.Profile {
		if _, done := read[name]; !done {
			read[name], _ = d.gallery.Profile(name, s.model)
		}
		return read[name]
	}
}

// refusal is the verdict when something other than the face stands in the way.
func refusal(name string, cause error) api.Verdict {
	reason := api.BadRecord
	switch _, ofCamera := errors.AsType[cameraFault](cause); {
	case ofCamera:
		reason = api.NoCamera
	case errors.Is(cause, enroll.ErrNotEnrolled):
		return api.NewVerdict(api.NotEnrolled, name)
	case errors.Is(cause, enroll.ErrExpired):
		return api.NewVerdict(api.Expired, name)
	}
	verdict := api.NewVerdict(reason, name)
	verdict.Detail = cause.Error()
	return verdict
}
