package members

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"mien/api"
	"mien/internal/support/parallel"
)

func (s *step) amends() bool {
	return s.person != nil && (s.name != s.person.Name || !reflect.ValueOf(s.change).IsZero())
}

func (s *step) due() bool { return s.fault == nil && (s.photo != "" || s.amends()) }

// prunes reports whether Run would remove the missing. It does not after a bad row, which may have meant one of them.
func (p *Plan) prunes() bool {
	return p.Prune && !slices.ContainsFunc(p.steps, func(s *step) bool { return s.fault != nil })
}

// Result says what Run has done, or before that what it would do.
func (p *Plan) Result() api.ImportResult {
	r := api.ImportResult{Notes: slices.Clone(p.notes)}
	for _, s := range p.steps {
		switch {
		case s.fault != nil:
			r.Problems = append(r.Problems, fmt.Sprintf("line %d, %q: %v", s.line, s.cells["name"], s.fault))
		case s.person == nil:
			r.Added = append(r.Added, s.name)
		case s.due():
			r.Changed = append(r.Changed, s.name)
		default:
			r.Unchanged++
		}
		if s.weakness != "" {
			r.Notes = append(r.Notes, fmt.Sprintf("line %d, %q: the photo is poor, since %s; enrol them at a door too", s.line, s.name, s.weakness))
		}
	}
	if p.prunes() {
		for _, person := range p.missing {
			r.Removed = append(r.Removed, person.Name)
		}
	} else if p.Prune && p.missing != nil {
		r.Notes = append(r.Notes, "nobody is pruned while a row is bad")
	}
	return r
}

// Run carries the plan out. A row that fails stops no other, and an error means that the daemon has gone.
func (p *Plan) Run(ctx context.Context, progress func(api.Prompt)) (api.ImportResult, error) {
	due := slices.DeleteFunc(slices.Clone(p.steps), func(s *step) bool { return !s.due() })
	p.freeBadges(ctx, due)
	var reporting sync.Mutex
	done := 0
	_, err := parallel.Try(due, func(_ int, s *step) (any, error) {
		if s.fault = p.carryOut(ctx, s); errors.Is(s.fault, api.ErrNoDaemon) || ctx.Err() != nil {
			return nil, errors.Join(s.fault, ctx.Err())
		}
		reporting.Lock()
		defer reporting.Unlock()
		done++
		progress(api.Prompt{Text: fmt.Sprintf("Importing: %d%%", 100*done/len(due)), Progress: float64(done) / float64(len(due))})
		return nil, nil
	})
	result := p.Result()
	for _, name := range result.Removed {
		if err == nil {
			_, err = p.site.Remove(ctx, name)
		}
	}
	return result, err
}

// freeBadges lets people swap badges, or take over that of somebody who is about to be pruned.
func (p *Plan) freeBadges(ctx context.Context, due []*step) {
	wanted := map[string]bool{}
	for _, s := range due {
		if s.change.Badge != nil && *s.change.Badge != "" {
			wanted[api.NumberKey(*s.change.Badge)] = true
		}
	}
	free := func(person *api.Person) {
		if wanted[api.NumberKey(person.Badge)] { // if this fails, so does the row that wants it
			_, _ = p.site.Update(ctx, person.Name, api.UpdateRequest{Badge: new("")})
		}
	}
	for _, s := range due {
		if s.person != nil && s.change.Badge != nil {
			free(s.person)
		}
	}
	if p.prunes() {
		for _, person := range p.missing {
			free(person)
		}
	}
}

// carryOut changes the terms first, so that a bad photo does not keep an expiry from taking effect.
func (p *Plan) carryOut(ctx context.Context, s *step) error {
	request := api.EnrollRequest{Name: s.name}
	if s.person == nil {
		request.New, request.Attributes = true, s.change
		request.ConsentHow = p.ConsentHow
	} else if s.amends() {
		if _, err := p.site.Update(ctx, s.person.Name, api.UpdateRequest{Attributes: s.change, Rename: s.name}); err != nil {
			return err
		}
	}
	if s.photo == "" {
		return nil
	}
	person, err := p.site.Enroll(ctx, request, s.photo)
	s.weakness = person.Weakness
	return err
}
