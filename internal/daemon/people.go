package daemon

import (
	"context"
	"errors"
	"time"

	"mien/capture"
	"mien/enroll"
	"mien/internal/api"
)

// Enroll adds faces to a person, who may be new.
func (d *Daemon) Enroll(ctx context.Context, call Call, request api.Enrolment) (api.Person, error) {
	f, err := d.footage(d.snapshot.Load(), call, request.Camera)
	if err != nil {
		return api.Person{}, err
	}
	samples, err := d.sit(ctx, f)
	if fault, ofCamera := errors.AsType[cameraFault](err); ofCamera {
		return api.Person{}, fault.unavailable()
	} else if err != nil {
		return api.Person{}, err
	}
	enrolment := enroll.Enrolment{Name: request.Name, Samples: samples, By: call.By, Force: request.Force}
	entry, err := d.gallery.Enroll(enrolment, d.snapshot.Load().model)
	if err != nil {
		return api.Person{}, err
	}
	f.publish(api.Event{Kind: api.Enrolled, Person: entry.Name})
	return describe(entry), nil
}

func (d *Daemon) sit(ctx context.Context, f *footage) ([]enroll.Sample, error) {
	limit, atCamera := enroll.FileLimit, len(f.Uploads) == 0
	if atCamera {
		limit = enroll.CameraLimit
	}
	var sitting enroll.Sitting
	err := f.watch(ctx, func() time.Duration { return limit }, func(o capture.Observation) bool {
		advice := sitting.Observe(o)
		f.prompt(api.Prompt{Text: advice, Progress: sitting.Progress()})
		return !atCamera || sitting.Progress() < 1
	})
	if err != nil {
		return nil, err
	}
	return sitting.Samples(d.setup.Embedder)
}

// Remove deletes a person.
func (d *Daemon) Remove(by, name string) error {
	if err := d.gallery.Remove(name); err != nil {
		return err
	}
	d.lockout.Lift(api.Target{Name: name})
	d.events.publish(api.Event{Kind: api.Removed, By: by, Person: name})
	return nil
}

// People lists everybody, by name.
func (d *Daemon) People() []api.Person {
	roster := d.gallery.Roster()
	people := make([]api.Person, len(roster))
	for i, entry := range roster {
		people[i] = describe(entry)
	}
	return people
}

func describe(e *enroll.Entry) api.Person {
	return api.Person{
		Name: e.Name, ID: e.ID, Revision: e.Revision, Faces: e.Samples, Groups: e.Groups,
		Expires: e.Expires, CreatedAt: e.CreatedAt, CreatedBy: e.CreatedBy, Fault: text(e.Fault),
	}
}
