package enroll

import (
	"errors"
	"path/filepath"
	"testing"

	"mien/enroll/background"
	"mien/internal/dev/fixture"
)

// The people of fixture.Crop.
const alice, bob = 1, 2

const testRecogniser = fixture.Recogniser("tiles")

// A site is a gallery in a state folder of its own.
type site struct {
	*Gallery
	dir string
}

func newSite(t *testing.T) site {
	t.Helper()
	return openSite(t.TempDir())
}

func openSite(dir string) site {
	vault := fixture.Must(OpenVault(filepath.Join(dir, "key"), dir))
	return site{fixture.Must(OpenGallery(dir, vault, testRecogniser)), dir}
}

func collector(person, firstTake, takes int) *Collector {
	s := new(Collector)
	for take := range takes {
		s.Observe(fixture.Seen(person, firstTake+take))
	}
	return s
}

func enrolment(name string, person int) Enrolment {
	return Enrolment{Name: name, By: "root", Samples: fixture.Must(collector(person, 0, 2).Samples(testRecogniser))}
}

func (s site) try(e Enrolment) error {
	_, err := s.Enroll(e, background.Default())
	return err
}

func (s site) add(name string, person int) *Entry {
	fixture.Check(s.try(enrolment(name, person)))
	return s.Roster().Find(name)
}

func (s site) profile(name string) (*Profile, error) { return s.Profile(name, background.Default()) }

func names(roster Roster) (names []string) {
	for _, entry := range roster {
		names = append(names, entry.Name)
	}
	return names
}

func wantError(t *testing.T, got, want error, phrases ...string) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	fixture.Says(t, got, phrases...)
}

// otherModel is the built-in model under another fingerprint.
func otherModel() *background.Model {
	m := background.Default()
	return &background.Model{UBM: m.UBM, JFA: m.JFA, Eigenfaces: m.Eigenfaces, Fingerprint: "other"}
}
