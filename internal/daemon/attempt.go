package daemon

import (
	"context"
	"errors"
	"time"

	"mien/enroll"
	"mien/internal/api"
	"mien/realtime"
)

// Attempt verifies the request's name, or identifies if it has none. An error
// means that the request was wrong or given up; all else ends in a verdict.
func (d *Daemon) Attempt(ctx context.Context, call Call, request api.Attempt) (api.Verdict, error) {
	began, s := time.Now(), d.snapshot.Load()
	f, err := d.footage(s, call, request.Camera)
	if err != nil {
		return api.Verdict{}, err
	}
	verdict, err := d.decide(ctx, s, f, request)
	if err != nil {
		return api.Verdict{}, err
	}
	verdict.ElapsedMS = time.Since(began).Milliseconds()
	f.publish(api.Event{Kind: api.Decided, Person: verdict.Person, DryRun: len(call.Uploads) > 0, Verdict: new(verdict)})
	return verdict, nil
}

func (d *Daemon) decide(ctx context.Context, s *snapshot, f *footage, request api.Attempt) (api.Verdict, error) {
	question, err := d.question(s, request.Name)
	if err != nil {
		return refusal(request.Name, err), nil
	}
	attempt := realtime.NewAttempt(s.config, enroll.Models{Embedder: d.setup.Embedder, Background: s.model}, question, f.prompt)
	err = f.watch(ctx, s.config.Timeout.Duration, attempt.Observe)
	if _, ofCamera := errors.AsType[cameraFault](err); ofCamera {
		return refusal(request.Name, err), nil
	} else if err != nil {
		return api.Verdict{}, err
	}

	outcome := attempt.Finish()
	verdict, matched := api.NewVerdict(outcome.Reason, request.Name), outcome.Match.Profile
	if outcome.Reason == api.Match {
		verdict.Person = matched.Name
		if err := d.gallery.Confirm(matched); err != nil {
			verdict = refusal(request.Name, err)
		}
	}
	if verdict.Frames = outcome.Frames; matched != nil {
		verdict.Scores = &outcome.Match.Scores
	}
	return verdict, nil
}

func (d *Daemon) question(s *snapshot, name string) (realtime.Question, error) {
	if name == "" {
		return realtime.Anyone(d.people(s)), nil
	}
	claim, err := d.gallery.Profile(name, s.model)
	if err == nil && claim.Expired(time.Now()) {
		err = enroll.ErrExpired
	}
	return realtime.Claim(claim), err
}

// people reads each record at most once in an attempt.
func (d *Daemon) people(s *snapshot) realtime.People {
	read := map[string]*enroll.Profile{}
	return realtime.People{Roster: d.gallery.Roster(), Profile: func(name string) *enroll.Profile {
		if _, done := read[name]; !done {
			read[name], _ = d.gallery.Profile(name, s.model)
		}
		return read[name]
	}}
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
