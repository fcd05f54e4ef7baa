// Package people does what administrators ask of the gallery: enrolling, changing, removing, backing up and restoring.
package people

import (
	"context"
	"slices"
	"strings"

	"mien/api"
	"mien/enroll"
	"mien/internal/service/daemon"
	"mien/internal/service/events"
	"mien/internal/service/login"
	"mien/realtime"
)

// A Service is safe for concurrent use.
type Service struct {
	Gallery *enroll.Gallery
	Faces   Faces
	Fleet   Fleet
	Logins  *login.Rights
	Lockout *realtime.Lockout
	Events  *events.Bus
}

// Faces gathers them from a camera or from uploads, and has the model for their templates.
type Faces interface {
	Collect(ctx context.Context, call daemon.Call, cameraName string) (daemon.Collected, error)
	Enrolled(daemon.Collected, *enroll.Entry)
	Background() *daemon.Background
	CatchUp(context.Context)
}

// Enroll adds faces to a person, who may be new. Root is true for root and the daemon's own user.
func (s *Service) Enroll(ctx context.Context, call daemon.Call, root bool, request api.EnrollRequest) (api.Person, error) {
	update, err := s.check(request.Name, request.Attributes)
	if err != nil {
		return api.Person{}, err
	}
	if _, err := s.enrolsForLogin(root, request); err != nil {
		return api.Person{}, err
	}
	faces, err := s.Faces.Collect(ctx, call, request.Camera)
	if err != nil {
		return api.Person{}, err
	}
	forLogin, err := s.enrolsForLogin(root, request) // again, since collecting takes a while
	if err != nil {
		return api.Person{}, err
	}
	enrolment := enroll.Enrolment{Name: request.Name, Samples: faces.Samples, By: call.By, Force: request.Force, Update: update}
	entry, err := s.Gallery.Enroll(enrolment, s.Faces.Background().Model)
	if err != nil {
		return api.Person{}, err
	}
	s.Faces.Enrolled(faces, entry)
	event := api.Event{Kind: api.Enrolled, By: call.By, Camera: faces.Camera.Name, Person: entry.Name}
	if request.Consent {
		event.Text = "with consent"
	}
	if forLogin {
		event.Text, err = strings.TrimSpace(event.Text+" for login"), s.Logins.Grant(entry, faces.Samples)
	}
	s.Events.Publish(event)
	return s.describe(entry)[0], err
}

// enrolsForLogin reports whether an enrolment's faces will log in, which only root may cause.
func (s *Service) enrolsForLogin(root bool, request api.EnrollRequest) (bool, error) {
	switch {
	case !request.Login && s.Logins.Faces(request.Name) == nil:
		return false, nil
	case !root:
		return false, api.Forbidden("only root may enrol a face that logs in: use sudo")
	}
	if err := s.Logins.Possible(request.Name); err != nil {
		return false, api.Invalid(err)
	}
	return true, nil
}

// Update changes a person's groups, expiry or right to log in.
func (s *Service) Update(by, name string, request api.UpdateRequest) (api.Person, error) {
	update, err := s.check(name, request.Attributes)
	if err == nil && request.EndLogin {
		err = s.Logins.End(name)
	}
	if err != nil {
		return api.Person{}, err
	}
	entry, err := s.Gallery.Update(name, update, by)
	if err != nil {
		return api.Person{}, err
	}
	person := s.describe(entry)[0]
	s.Events.Publish(api.Event{Kind: api.Amended, By: by, Person: name, Text: person.Summary()})
	return person, nil
}

// List returns everybody, by name.
func (s *Service) List() []api.Person { return s.describe(s.Gallery.Roster()...) }

func (s *Service) describe(entries ...*enroll.Entry) []api.Person {
	people, mayLogIn := make([]api.Person, len(entries)), s.Logins.Holders()
	for i, e := range entries {
		people[i] = api.Person{
			Name: e.Name, ID: e.ID, Revision: e.Revision, Faces: e.Samples, Login: slices.Contains(mayLogIn, e.Name), Groups: e.Groups, Passive: e.Passive,
			Expires: e.Expires, CreatedAt: e.CreatedAt, CreatedBy: e.CreatedBy, Fault: text(e.Fault),
		}
	}
	return people
}

func text(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
