package people

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"mien/api"
	"mien/enroll"
)

const maxConsentBytes = 200

// check turns what a request says about a person into an update. Names that are stored already stay usable.
func (s *Service) check(by, name string, a api.Attributes) (u enroll.Update, err error) {
	var faults []error
	note := func(err error) { faults = append(faults, err) }
	moment := func(text string, parse func(string) (time.Time, error)) *time.Time {
		if text == "" {
			return nil
		}
		t, err := parse(text)
		note(err)
		return &t
	}
	person := s.Gallery.Roster().Find(name)
	if person == nil {
		person = new(enroll.Entry)
		note(api.CheckNewName(name))
	}
	u = enroll.Update{
		Expires: moment(a.Expires, api.ParseExpiry), Starts: moment(a.Starts, api.ParseStart), SuspendedUntil: moment(a.SuspendedUntil, api.ParseStart),
		Passive: a.Passive, Member: a.Member, Badge: a.Badge, Entries: a.Entries,
	}
	if a.ConsentHow != "" {
		u.Consent = &api.Consent{At: time.Now(), How: a.ConsentHow, By: by}
	}
	if len(a.ConsentHow) > maxConsentBytes || strings.ContainsFunc(a.ConsentHow, unicode.IsControl) {
		note(fmt.Errorf("the way of consent is one line of at most %d bytes", maxConsentBytes))
	}
	u.Groups, err = cleanGroups(a.Groups, person.Groups)
	if err = cmp.Or(err, cmp.Or(faults...), a.CheckNumbers()); err != nil {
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
