package people

import "mien/api"

// A Fleet knows what has been revoked at any door.
type Fleet interface {
	Revoked(name, id string) bool
}

// Remove deletes a person.
func (s *Service) Remove(by, name string) error {
	if err := s.Gallery.Remove(name); err != nil {
		return err
	}
	s.Lockout.Lift(api.Target{Name: name})
	s.Events.Publish(api.Event{Kind: api.Removed, By: by, Person: name})
	return s.Logins.End(name)
}
