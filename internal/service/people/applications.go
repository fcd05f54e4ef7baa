package people

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/service/daemon"
	"mien/internal/support/files"
)

const (
	applicationFormat   = 1
	maxApplicationBytes = 2 << 20
	// applicationLife is how long a face is kept that nobody has approved.
	applicationLife = 30 * 24 * time.Hour
)

// Applications are the faces that people have sent in themselves. Each is a sealed file, apart from the gallery.
type Applications struct {
	Dir   string
	Vault *enroll.Vault
}

type application struct {
	Format   int
	Consent  api.Consent
	Samples  []enroll.Sample
	Embedder string
}

func (a Applications) path(name string) string { return filepath.Join(a.Dir, name+".mien") }

func (a Applications) read(name string) (found application, err error) {
	sealed, err := files.Read(a.path(name), maxApplicationBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return found, &api.Error{Message: "no face waits under the name " + name, Status: http.StatusNotFound}
	} else if err == nil {
		err = a.Vault.Open("application "+name, sealed, &found)
	}
	if err == nil && (found.Format != applicationFormat || len(found.Samples) == 0) {
		err = fmt.Errorf("it has format %d, and this mien reads format %d", found.Format, applicationFormat)
	}
	return found, err
}

func (a Applications) write(name string, made application) error {
	sealed, err := a.Vault.Seal("application "+name, made)
	if err = errors.Join(err, os.MkdirAll(a.Dir, 0o700)); err != nil {
		return err
	}
	return files.Create(a.path(name), sealed)
}

// List returns those that can be read.
func (a Applications) List() []api.Application {
	list := []api.Application{}
	entries, _ := os.ReadDir(a.Dir) // there is none before the first
	for _, entry := range entries {
		name, _ := enroll.NameOf(entry.Name())
		if found, err := a.read(name); err == nil {
			list = append(list, api.Application{Name: name, Time: found.Consent.At, Face: found.Samples[0].Crop})
		}
	}
	return list
}

// Prune deletes those that have waited too long.
func (a Applications) Prune() (err error) {
	entries, _ := os.ReadDir(a.Dir)
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil && time.Since(info.ModTime()) > applicationLife {
			err = errors.Join(err, files.Remove(filepath.Join(a.Dir, entry.Name())))
		}
	}
	return err
}

// CheckInvitation refuses a name that cannot be a new person's.
func (s *Service) CheckInvitation(name string) error {
	if s.Gallery.Roster().Find(name) != nil {
		return fmt.Errorf("%w: %s is enrolled already", enroll.ErrConflict, name)
	} else if err := api.CheckNewName(name); err != nil {
		return api.Invalid(err)
	}
	return nil
}

// Apply keeps the faces of a call's uploads. It does not look at the gallery, which the applicant must learn nothing of.
// It never replaces a face that waits, or an administrator could approve another than the one they saw.
func (s *Service) Apply(ctx context.Context, call daemon.Call, name string) error {
	faces, err := s.Faces.Collect(ctx, call, "")
	if err != nil {
		return err
	}
	consent := api.Consent{At: time.Now(), How: "by their own link", By: call.By}
	err = s.Applications.write(name, application{applicationFormat, consent, faces.Samples, s.Faces.Models().Recogniser.Bundle().Fingerprint})
	if errors.Is(err, files.ErrChanged) {
		return fmt.Errorf("%w: a picture has been sent already", enroll.ErrConflict)
	} else if err == nil {
		s.Events.Publish(api.Event{Kind: api.Applied, Person: name})
	}
	return err
}

// Approve enrols the face that waits under a name.
func (s *Service) Approve(by, name string) (api.Person, error) {
	found, err := s.Applications.read(name)
	if err != nil {
		return api.Person{}, err
	} else if found.Embedder != s.Faces.Models().Recogniser.Bundle().Fingerprint {
		return api.Person{}, fmt.Errorf("%w: the models have changed since %s applied; send them a new link", enroll.ErrConflict, name)
	}
	entry, err := s.Gallery.Enroll(enroll.Enrolment{Name: name, Samples: found.Samples, By: by, New: true, Consent: &found.Consent}, s.Faces.Background().Model)
	if err != nil {
		return api.Person{}, err
	}
	s.Events.Publish(api.Event{Kind: api.Enrolled, By: by, Person: name, Text: "with consent"})
	return s.describe(entry)[0], files.Remove(s.Applications.path(name))
}

// Decline deletes the face that waits under a name.
func (s *Service) Decline(by, name string) error {
	err := files.Remove(s.Applications.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		_, err = s.Applications.read(name) // which words it
	} else if err == nil {
		s.Events.Publish(api.Event{Kind: api.Declined, By: by, Person: name})
	}
	return err
}
