package server

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"mien/api"
)

func (x *exchange) verify() (any, error) {
	var request api.AttemptRequest
	if err := x.read(&request); err != nil {
		return nil, err
	}
	if err := cmp.Or(x.resolveBadge(&request), clean(&request.Name)); err != nil {
		return nil, err
	}
	if err := x.mayVerify(request); err != nil {
		return nil, err
	}
	attempt := x.Daemon.Attempt
	if request.Door != "" {
		attempt = x.Doors.Badge
	}
	verdict, err := attempt(x.r.Context(), x.call(), request)
	if !x.caller.Admin {
		verdict.Scores, verdict.Detail = nil, ""
	}
	return verdict, err
}

// resolveBadge names a badge's holder.
func (x *exchange) resolveBadge(request *api.AttemptRequest) (err error) {
	roster := x.Daemon.Gallery.Roster()
	switch {
	case request.Badge != "" && (request.Name != "" || request.Door == ""):
		return api.Invalid(errors.New("a badge takes the place of the name, at a door"))
	case request.Badge != "":
		request.Name, err = x.Doors.ClaimOf(roster.WithBadge(request.Badge))
	case request.Door != "" && roster.Find(request.Name) == nil && roster.WithBadge(request.Name) != nil:
		request.Name = roster.WithBadge(request.Name).Name
	}
	return err
}

// mayVerify is the ownAccount access.
func (x *exchange) mayVerify(request api.AttemptRequest) error {
	if x.caller.Admin || slices.Contains(x.caller.Rights, api.MayVerify) {
		return nil
	}
	if request.Name != x.caller.Account || request.Camera != "" || request.Door != "" {
		return errOwnAccountOnly
	}
	return x.local(x.caller.Local)
}

func (x *exchange) local(check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(x.r.Context(), patience)
	defer cancel()
	if err := check(ctx); err != nil {
		return api.Forbidden(err.Error())
	}
	return nil
}

func (x *exchange) identify() (any, error) {
	var request api.AttemptRequest
	if err := x.read(&request); err != nil {
		return nil, err
	}
	if request.Name != "" || request.Door != "" || request.Badge != "" {
		return nil, api.Invalid(errors.New("identify takes no name and no door; verify does"))
	}
	return x.Daemon.Attempt(x.r.Context(), x.call(), request)
}

func (x *exchange) enroll() (any, error) {
	var request api.EnrollRequest
	if err := x.readNamed(&request, &request.Name); err != nil {
		return nil, err
	}
	if x.caller.Role != "" && !request.Consent {
		return nil, api.Invalid(errors.New("the person must agree first"))
	}
	return x.People.Enroll(x.r.Context(), x.call(), x.caller.Root, request)
}

func (x *exchange) unlock() (any, error) {
	var target api.Target
	if err := x.read(&target); err != nil {
		return nil, err
	}
	if (target.Name == "") == (target.Camera == "") {
		return nil, api.Invalid(errors.New("unlock takes either a name or a camera"))
	}
	if target.Name != "" {
		if err := clean(&target.Name); err != nil {
			return nil, err
		}
	}
	return target, x.Daemon.Unlock(x.caller.String(), target)
}

func (x *exchange) people() (any, error) { return x.People.List(), nil }

func (x *exchange) dossier() (any, error) {
	name, err := x.pathName()
	if err != nil {
		return nil, err
	}
	return x.People.Dossier(name)
}

func (x *exchange) remove() (any, error) {
	name, err := x.pathName()
	if err != nil {
		return nil, err
	}
	return api.Person{Name: name}, x.People.Remove(x.caller.String(), name)
}

func (x *exchange) update() (any, error) {
	var request api.UpdateRequest
	name := x.r.PathValue("name")
	if err := x.readNamed(&request, &name); err != nil {
		return nil, err
	}
	return x.People.Update(x.caller.String(), name, request)
}

func (x *exchange) status() (any, error) { return x.Health.Status(), nil }

func (x *exchange) health() (any, error) { return x.Health.Findings(), nil }

func (x *exchange) doctor() (any, error) { return x.Health.Examine(x.r.Context()) }

func (x *exchange) events() (any, error) {
	return x.follow(func(api.Event) bool { return true }, func(e api.Event) api.Event { return e })
}

func (x *exchange) follow(wanted func(api.Event) bool, shown func(api.Event) api.Event) (any, error) {
	for event := range x.Events.Subscribe(x.r.Context(), wanted) {
		if err := x.stream(shown(event)); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (x *exchange) history() (any, error) { return x.Events.History(), nil }

func (x *exchange) log() (any, error) {
	query := x.r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), "0"))
	if err != nil {
		return nil, api.Invalid(errors.New("the limit is no number"))
	}
	return x.Log.Find(api.LogQuery{
		Since: query.Get("since"), Until: query.Get("until"), Door: query.Get("door"), Person: norm.NFC.String(query.Get("person")),
		Result: api.Result(query.Get("result")), Before: query.Get("before"), Limit: limit,
	})
}

func (x *exchange) metrics() (any, error) {
	x.Metrics.ServeHTTP(x.w, x.r)
	return nil, nil
}

func (x *exchange) openAPI() (any, error) { return nil, x.sendFile("application/yaml", api.OpenAPI) }

func (x *exchange) pathName() (string, error) {
	name := x.r.PathValue("name")
	err := clean(&name)
	return name, err
}

// readNamed reads a request that holds the given name.
func (x *exchange) readNamed(request any, name *string) error {
	if err := x.read(request); err != nil {
		return err
	}
	return clean(name)
}

func clean(name *string) (err error) {
	if *name, err = api.CleanName(*name); err != nil {
		return api.Invalid(err)
	}
	return nil
}
