package members

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"mien/api"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

const maxListBytes = 32 << 20

// A Site is the gallery, as api.Client offers it.
type Site interface {
	People(context.Context) ([]api.Person, error)
	Enroll(ctx context.Context, request api.EnrollRequest, files ...string) (api.Person, error)
	Update(ctx context.Context, name string, request api.UpdateRequest) (api.Person, error)
	Remove(ctx context.Context, name string) (api.Person, error)
}

// A Plan is what an import has to do.
type Plan struct {
	// ConsentHow says how the new members have agreed, if that is known.
	ConsentHow string
	// Prune removes those whom no row means, but for those who log in.
	Prune bool

	missing []*api.Person
	site    Site
	steps   []*step
	notes   []string
}

// A step is one row.
type step struct {
	row
	name string
	// person is nil for somebody new.
	person *api.Person
	// change holds only what differs, and photo is empty unless it has yet to be enrolled.
	change   api.Attributes
	photo    string
	weakness string
}

// NewPlan compares a list with the gallery. It takes the photos' paths by their names.
func NewPlan(ctx context.Context, site Site, list string, photoPaths map[string]string) (*Plan, error) {
	text, err := files.ReadText(list, maxListBytes)
	if err != nil {
		return nil, err
	}
	s, err := readSheet(text)
	if err != nil {
		return nil, fmt.Errorf("the list cannot be read: %w", err)
	} else if len(s.rows) == 0 {
		return nil, errors.New("the list has a header, but no members")
	}
	people, err := site.People(ctx)
	if err != nil {
		return nil, err
	}
	p := &Plan{site: site}
	for _, column := range s.ignored {
		p.notes = append(p.notes, fmt.Sprintf("the column %q is ignored; mien reads %s", column, strings.Join(Columns, ", ")))
	}
	var order dateOrder
	for _, r := range s.rows {
		order.learn(r.cells["starts"])
		order.learn(r.cells["expires"])
		p.steps = append(p.steps, &step{row: r})
	}
	p.pair(people)
	photos := newPhotos(photoPaths)
	parallel.Map(p.steps, func(_ int, s *step) error {
		if s.fault == nil {
			s.fault = cmp.Or(s.compare(order), s.findPhoto(photos))
		}
		return s.fault
	})
	return p, nil
}

// pair finds each row's person: by the id if they have it, and otherwise by the name.
func (p *Plan) pair(people []api.Person) {
	byName, byID, meant := map[string]*api.Person{}, map[string]*api.Person{}, map[string]bool{}
	for i, person := range people {
		byName[person.Name], byID[api.NumberKey(person.Member)] = &people[i], &people[i]
	}
	delete(byID, "")
	first := map[[2]string]*step{}
	once := func(s *step, what, key string) {
		if other := first[[2]string{what, key}]; other != nil && key != "" { // neither is surely the right one
			s.fault = cmp.Or(s.fault, fmt.Errorf("line %d has the same %s", other.line, what))
			other.fault = cmp.Or(other.fault, fmt.Errorf("line %d has the same %s", s.line, what))
		}
		first[[2]string{what, key}] = s
	}
	for _, s := range p.steps {
		var err error
		s.name, err = api.CleanName(s.cells["name"])
		id, namesake := api.NumberKey(s.cells["id"]), byName[s.name]
		switch s.person = cmp.Or(byID[id], namesake); {
		case namesake != nil && namesake != s.person, namesake != nil && id != "" && byID[id] == nil && namesake.Member != "":
			err = fmt.Errorf("somebody else is enrolled under this name, with the id %q", namesake.Member)
		case s.person != nil && s.person.Fault != "":
			err = errors.New(s.person.Fault)
		}
		s.fault = cmp.Or(s.fault, err)
		once(s, "name", s.name)
		once(s, "id", id)
		once(s, "badge", api.NumberKey(s.cells["badge"]))
		if s.person != nil {
			once(s, "person", s.person.Name)
			meant[s.person.Name] = true
		}
	}
	for i, person := range people {
		if !meant[person.Name] && !person.Login {
			p.missing = append(p.missing, &people[i])
		}
	}
}

// compare takes an empty cell for none, and leaves alone what has no column.
func (s *step) compare(order dateOrder) error {
	was := cmp.Or(s.person, new(api.Person))
	if list, given := s.cells["groups"]; given {
		if groups := slices.Compact(slices.Sorted(slices.Values(api.SplitGroups(list)))); !slices.Equal(groups, was.Groups) {
			s.change.Groups = append([]string{}, groups...)
		}
	}
	if id := s.cells["id"]; id != "" && api.NumberKey(id) != api.NumberKey(was.Member) {
		s.change.Member = &id
	}
	if badge, given := s.cells["badge"]; given && api.NumberKey(badge) != api.NumberKey(was.Badge) {
		s.change.Badge = &badge
	}
	var badStart, badExpiry error
	s.change.Starts, badStart = s.date("starts", "now", order, api.ParseStart, was.Starts, was.FirstDay)
	s.change.Expires, badExpiry = s.date("expires", "never", order, api.ParseExpiry, was.Expires, was.LastDay)
	return cmp.Or(badStart, badExpiry, s.change.CheckNumbers())
}

// date returns "" if the cell changes nothing.
func (s *step) date(column, none string, order dateOrder, parse func(string) (time.Time, error), was time.Time, wasDay string) (text string, err error) {
	cell, given := s.cells[column]
	if text = none; cell != "" && !strings.EqualFold(cell, none) {
		if text, err = order.read(cell); err != nil {
			return "", fmt.Errorf("%s: %w", column, err)
		}
	}
	if moment, err := parse(text); err != nil || !given || moment.Equal(was) || text == wasDay { // the daemon may be in another time zone
		return "", err
	}
	return text, nil
}

func (s *step) findPhoto(photos photos) error {
	path, err := photos.find(cmp.Or(s.cells["photo"], s.name))
	switch {
	case err != nil:
		return err
	case path == "" && s.person == nil:
		return fmt.Errorf("there is no picture called %q", cmp.Or(s.cells["photo"], s.name))
	case path == "":
		return nil
	}
	digest, err := api.PhotoDigest(path)
	if s.person == nil || !slices.Contains(s.person.Photos, digest) {
		s.photo = path
	}
	return err
}
