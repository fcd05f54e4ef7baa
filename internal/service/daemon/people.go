package daemon

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"mien/api"
	"mien/capture"
	"mien/enroll"
)

// Enroll adds faces to a person, who may be new.
func (d *Daemon) Enroll(ctx context.Context, call Call, request api.EnrollRequest) (api.Person, error) {
	update, err := updateOf(request.Attributes)
	if err != nil {
		return api.Person{}, err
	}
	if _, err := d.enrolsForLogin(call, request); err != nil {
		return api.Person{}, err
	}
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
	forLogin, err := d.enrolsForLogin(call, request) // again, since a collector takes a while
	if err != nil {
		return api.Person{}, err
	}
	enrolment := enroll.Enrolment{Name: request.Name, Samples: samples, By: call.By, Force: request.Force, Update: update}
	entry, err := d.gallery.Enroll(enrolment, d.snapshot.Load().model)
	if err != nil {
		return api.Person{}, err
	}
	event := api.Event{Kind: api.Enrolled, Person: entry.Name}
	if request.Consent {
		event.Text = "with consent"
	}
	if forLogin {
		event.Text, err = strings.TrimSpace(event.Text+" for login"), d.logins.Grant(entry.Name, entry.Faces)
	}
	f.publish(event)
	return d.describe(entry)[0], err
}

func (d *Daemon) sit(ctx context.Context, f *footage) ([]enroll.Sample, error) {
	limit, atCamera := enroll.FileLimit, len(f.Uploads) == 0
	if atCamera {
		limit = enroll.CameraLimit
	}
	var collector enroll.Collector
	err := f.watch(ctx, func() time.Duration { return limit }, func(o capture.Observation) bool {
		advice := collector.Observe(o)
		f.prompt(api.Prompt{Text: advice, Progress: collector.Progress()})
		return !atCamera || collector.Progress() < 1
	})
	if err != nil {
		return nil, err
	}
	return collector.Samples(d.setup.Embedder)
}

func updateOf(s api.Attributes) (a enroll.Update, err error) {
	if len(s.Groups) > api.MaxGroups {
		return a, api.Invalid(fmt.Errorf("a person is in at most %d groups", api.MaxGroups))
	}
	a.Groups = s.Groups
	for i, group := range s.Groups {
		if a.Groups[i], err = api.CleanName(group); err != nil {
			return a, api.Invalid(fmt.Errorf("a group: %w", err))
		}
	}
	if s.Expires != "" {
		expiry, err := api.ParseExpiry(s.Expires)
		if a.Expires = &expiry; err != nil {
			return a, api.Invalid(err)
		}
	}
	return a, nil
}

// Update changes a person's groups, expiry or right to log in.
func (d *Daemon) Update(by, name string, request api.UpdateRequest) (api.Person, error) {
	update, err := updateOf(request.Attributes)
	if err == nil && request.EndLogin {
		err = d.logins.End(name)
	}
	if err != nil {
		return api.Person{}, err
	}
	entry, err := d.gallery.Update(name, update, by)
	if err != nil {
		return api.Person{}, err
	}
	person := d.describe(entry)[0]
	d.Publish(api.Event{Kind: api.Amended, By: by, Person: name, Text: person.Summary()})
	return person, nil
}

// Remove deletes a person.
func (d *Daemon) Remove(by, name string) error {
	if err := d.gallery.Remove(name); err != nil {
		return err
	}
	d.lockout.Lift(api.Target{Name: name})
	d.Publish(api.Event{Kind: api.Removed, By: by, Person: name})
	return d.logins.End(name)
}

// People lists everybody, by name.
func (d *Daemon) People() []api.Person { return d.describe(d.gallery.Roster()...) }

func (d *Daemon) describe(entries ...*enroll.Entry) []api.Person {
	people, mayLogIn := make([]api.Person, len(entries)), d.logins.Holders()
	for i, e := range entries {
		people[i] = api.Person{
			Name: e.Name, ID: e.ID, Revision: e.Revision, Faces: e.Samples, Login: mayLogIn(e.Name, e.Faces), Groups: e.Groups,
			Expires: e.Expires, CreatedAt: e.CreatedAt, CreatedBy: e.CreatedBy, Fault: text(e.Fault),
		}
	}
	return people
}
