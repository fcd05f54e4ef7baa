// Package people does what administrators ask of the gallery: enrolling, changing, removing, backing up and restoring.
package people

import (
	"cmp"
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

	Applications Applications
}

// Faces gathers them from a camera or from uploads, and has the model for their templates.
type Faces interface {
	Collect(ctx context.Context, call daemon.Call, cameraName string) (daemon.Collected, error)
	Enrolled(daemon.Collected, *enroll.Entry)
	Background() *daemon.Background
	Models() enroll.Models
	CatchUp(context.Context)
}

// Enroll adds faces to a person, who may be new. Root is true for root and the daemon's own user.
func (s *Service) Enroll(ctx context.Context, call daemon.Call, root bool, request api.EnrollRequest) (api.Person, error) {
	if request.Consent {
		request.ConsentHow = cmp.Or(request.ConsentHow, "in person")
	}
	update, err := s.check(call.By, request.Name, request.Attributes)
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
	for _, upload := range call.Uploads {
		if digest, err := api.PhotoDigest(upload.Path); err == nil { // without it, an import only adds the photo again
			update.Photos = append(update.Photos, digest)
		}
	}
	enrolment := enroll.Enrolment{Name: request.Name, Samples: faces.Samples, By: call.By, Force: request.Force, New: request.New, Update: update}
	entry, err := s.Gallery.Enroll(enrolment, s.Faces.Background().Model)
	if err != nil {
		return api.Person{}, err
	}
	s.Faces.Enrolled(faces, entry)
	event := api.Event{Kind: api.Enrolled, By: call.By, Camera: faces.Camera.Name, Person: entry.Name}
	if update.Consent != nil {
		event.Text = "with consent"
	}
	if forLogin {
		event.Text, err = strings.TrimSpace(event.Text+" for login"), s.Logins.Grant(entry, faces.Samples)
	}
	s.Events.Publish(event)
	person := s.describe(entry)[0]
	person.Weakness = faces.Weakness
	return person, err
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

// Update changes a person, but not their faces.
func (s *Service) Update(by, name string, request api.UpdateRequest) (api.Person, error) {
	update, err := s.check(by, name, request.Attributes)
	if err == nil && request.Rename != "" && request.Rename != name {
		request.Rename, err = s.checkRename(name, request)
	}
	if err == nil && request.EndLogin {
		err = s.Logins.End(name)
	}
	if err != nil {
		return api.Person{}, err
	}
	entry, err := s.Gallery.Update(name, update, request.IfRevision, by)
	if err == nil && request.Rename != "" && request.Rename != name {
		entry, err = s.rename(by, name, request.Rename)
	}
	if err != nil {
		return api.Person{}, err
	}
	person := s.describe(entry)[0]
	s.Events.Publish(api.Event{Kind: api.Amended, By: by, Person: person.Name, Text: person.Summary()})
	return person, nil
}

// Dossier returns what the gallery holds on a person.
func (s *Service) Dossier(name string) (api.Dossier, error) {
	record, _, err := s.Gallery.Record(name)
	if err != nil {
		return api.Dossier{}, err
	}
	dossier := api.Dossier{Person: s.describe(enroll.NewEntry(name, record))[0]}
	for _, sample := range record.Samples {
		dossier.Faces = append(dossier.Faces, sample.Crop)
	}
	return dossier, nil
}

// List returns everybody, by name.
func (s *Service) List() []api.Person { return s.describe(s.Gallery.Roster()...) }

func (s *Service) describe(entries ...*enroll.Entry) []api.Person {
	people, mayLogIn := make([]api.Person, len(entries)), s.Logins.Holders()
	for i, e := range entries {
		people[i] = api.Person{
			Name: e.Name, ID: e.ID, Revision: e.Revision, Faces: e.Samples, Login: slices.Contains(mayLogIn, e.Name), Groups: e.Groups, Passive: e.Passive,
			Expires: e.Expires, CreatedAt: e.CreatedAt, CreatedBy: e.CreatedBy, Fault: text(e.Fault),
			Member: e.Member, Badge: e.Badge, Starts: e.Starts, SuspendedUntil: e.SuspendedUntil, Entries: e.Entries, Consent: e.Consent, Photos: e.Photos,
		}
		if !e.Starts.IsZero() {
			people[i].FirstDay = api.Start(e.Starts)
		}
		if !e.Expires.IsZero() {
			people[i].LastDay = api.Expiry(e.Expires)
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
