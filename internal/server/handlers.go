package server

import (
	"context"
	"errors"

	"mien/internal/api"
)

func (x *exchange) verify() (any, error) {
	var request api.Attempt
	if err := x.readNamed(&request, &request.Name); err != nil {
		return nil, err
	}
	if err := x.mayVerify(request); err != nil {
		return nil, err
	}
	verdict, err := x.daemon.Attempt(x.r.Context(), x.call(), request)
	if !x.caller.Admin {
		verdict.Scores, verdict.Detail = nil, ""
	}
	return verdict, err
}

// mayVerify is the ownAccount access.
func (x *exchange) mayVerify(request api.Attempt) error {
	if x.caller.Admin {
		return nil
	}
	if request.Name != x.caller.Account || request.Camera != "" {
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
	var request api.Attempt
	if err := x.read(&request); err != nil {
		return nil, err
	}
	if request.Name != "" {
		return nil, api.Invalid(errors.New("identify takes no name; verify does"))
	}
	return x.daemon.Attempt(x.r.Context(), x.call(), request)
}

func (x *exchange) enroll() (any, error) {
	var request api.Enrolment
	if err := x.readNamed(&request, &request.Name); err != nil {
		return nil, err
	}
	return x.daemon.Enroll(x.r.Context(), x.call(), request)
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
	x.daemon.Unlock(x.caller.String(), target)
	return target, nil
}

func (x *exchange) people() (any, error) { return x.daemon.People(), nil }

func (x *exchange) remove() (any, error) {
	name := x.r.PathValue("name")
	if err := clean(&name); err != nil {
		return nil, err
	}
	return api.Person{Name: name}, x.daemon.Remove(x.caller.String(), name)
}

func (x *exchange) amend() (any, error) {
	var request api.Amendment
	name := x.r.PathValue("name")
	if err := x.readNamed(&request, &name); err != nil {
		return nil, err
	}
	return x.daemon.Amend(x.caller.String(), name, request)
}

func (x *exchange) status() (any, error) { return x.daemon.Status(), nil }

func (x *exchange) doctor() (any, error) { return x.daemon.Examine(x.r.Context()) }

func (x *exchange) events() (any, error) {
	for event := range x.daemon.Events(x.r.Context()) {
		if x.stream(event) != nil {
			break
		}
	}
	return nil, nil //nolint:nilerr // a watcher who has gone cannot be told
}

func (x *exchange) openAPI() (any, error) {
	x.w.Header().Set("Content-Type", "application/yaml")
	_, _ = x.w.Write(api.OpenAPI)
	return nil, nil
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
