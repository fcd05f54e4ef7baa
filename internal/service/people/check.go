package people

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mien/api"
	"mien/enroll"
)

// check turns what a request says about a person into an update. Names that are stored already stay usable.
func (s *Service) check(name string, a api.Attributes) (u enroll.Update, err error) {
	person := s.Gallery.Roster().Find(name)
	if person == nil {
		person, err = new(enroll.Entry), api.CheckNewName(name)
	}
	if err == nil {
		u.Groups, err = cleanGroups(a.Groups, person.Groups)
	}
	if err == nil && a.Expires != "" {
		u.Expires = new(time.Time)
		*u.Expires, err = api.ParseExpiry(a.Expires)
	}
	if u.Passive = a.Passive; err != nil {
		return u, api.Invalid(err)
	}
	return u, nil
}

func cleanGroups(groups, stored []string) (_ []string, err error) {
	if len(groups) > api.MaxGroups {
		return nil, fmt.Errorf("a person is in at most %d groups", api.MaxGroups)
	}
	for i := range groups {
		if groups[i], err = api.CleanName(groups[i]); err == nil && !slices.Contains(stored, groups[i]) {
			err = checkNewGroup(groups[i])
		}
		if err != nil {
			return nil, fmt.Errorf("a group: %w", err)
		}
	}
	return groups, nil
}

func checkNewGroup(name string) error {
	if strings.Contains(name, ",") {
		return fmt.Errorf("the name %q has a comma, and would list like two groups", name)
	}
	return api.CheckNewName(name)
}
