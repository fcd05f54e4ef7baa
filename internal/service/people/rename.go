package people

import (
	"errors"
	"net/http"

	"mien/api"
	"mien/enroll"
)

// checkRename returns the new name in its one spelling.
func (s *Service) checkRename(name string, request api.UpdateRequest) (string, error) {
	to, err := api.CleanName(request.Rename)
	if err == nil {
		err = api.CheckNewName(to)
	}
	switch {
	case err != nil:
		return "", api.Invalid(err)
	case to == name:
	case s.Gallery.Roster().Find(to) != nil:
		return "", api.Conflict("somebody else is called %s", to)
	case s.Logins.Faces(name) != nil && !request.EndLogin:
		return "", api.Conflict("%s logs in to the account of that name; end that first", name)
	case !s.caughtUp(): // the copy would outlive a removal that the door has not heard of
		return "", &api.Error{Message: "nobody can be renamed until this door has caught up with its fleet", Status: http.StatusServiceUnavailable}
	}
	return to, nil
}

// rename copies first, so that a crash leaves the person twice, and never not at all.
func (s *Service) rename(by, name, to string) (*enroll.Entry, error) {
	entry, err := s.Gallery.Copy(name, to, by)
	if err != nil {
		return nil, err
	}
	if removed, err := s.Fleet.Revoke(name, s.Gallery.Remove); !removed {
		_, undone := s.Fleet.Revoke(to, s.Gallery.Remove)
		return nil, errors.Join(err, undone)
	} else if err != nil {
		return nil, err
	}
	return entry, nil
}
