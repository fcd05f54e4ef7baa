package people

import (
	"errors"
	"time"

	"mien/api"
)

// A Fleet knows what has been revoked at any door.
type Fleet interface {
	Revoked(name, id string) bool
	// Revoke ends a person's enrolment at every door, and calls remove to delete their file.
	// Without a fleet it does only that. Removed may be true beside an error.
	Revoke(name string, remove func(name string) error) (removed bool, err error)
	// Status is nil without a fleet.
	Status() *api.FleetStatus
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

// caughtUp is always true without a fleet.
func (s *Service) caughtUp() bool {
	status := s.Fleet.Status()
	return status == nil || status.UpToDate()
}

// RemoveExpired deletes the records that expired before a time. A door that is behind its fleet may not know of an extension, and waits.
func (s *Service) RemoveExpired(before time.Time) (err error) {
	for _, person := range s.Gallery.Roster() {
		if now := s.Gallery.Roster().Find(person.Name); now != nil && now.Expired(before) && s.caughtUp() {
			err = errors.Join(err, s.Remove("retention", person.Name))
		}
	}
	return err
}
