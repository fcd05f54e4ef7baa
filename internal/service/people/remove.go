package people

import (
	"errors"

	"mien/api"
)

// A Fleet knows what has been revoked at any door.
type Fleet interface {
	Revoked(name, id string) bool
	// Revoke ends a person's enrolment at every door, and calls remove to delete their file.
	// Without a fleet it does only that. Removed may be true beside an error.
	Revoke(name string, remove func(name string) error) (removed bool, err error)
}

// Remove deletes a person.
func (s *Service) Remove(by, name string) error {
	removed, err := s.Fleet.Revoke(name, s.Gallery.Remove)
	if !removed {
		return err
	}
	s.Lockout.Lift(api.Target{Name: name})
	s.Events.Publish(api.Event{Kind: api.Removed, By: by, Person: name})
	return errors.Join(err, s.Logins.End(name))
}
