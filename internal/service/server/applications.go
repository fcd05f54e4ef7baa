package server

import (
	"errors"

	"mien/api"
	"mien/internal/service/web"
)

// invitePerson is open to the admin page, unlike other links, since this one grants nothing by itself.
func (x *exchange) invitePerson() (any, error) {
	var request api.LinkRequest
	if err := x.readNamed(&request, &request.Person); err != nil {
		return nil, err
	} else if request.Role != api.Joiner {
		return nil, api.Invalid(errors.New("an invitation has the role join"))
	} else if err := x.People.CheckInvitation(request.Person); err != nil {
		return nil, err
	}
	return x.Site.Invite(request, x.caller.String())
}

func (x *exchange) join() (any, error) {
	var request api.JoinRequest
	if x.caller.Role != api.Joiner {
		return nil, api.Forbidden("that is for the holder of an invitation")
	} else if err := x.read(&request); err != nil {
		return nil, err
	} else if !request.Consent || len(x.uploads) == 0 { // without one, the face would come from a camera
		return nil, api.Invalid(errors.New("agree first, and choose a picture"))
	}
	if err := x.People.Apply(x.r.Context(), x.call(), web.SessionOf(x.r).Person); err != nil {
		return nil, err
	}
	x.finish(struct{}{}, nil)
	x.Site.End(x.r)
	return nil, nil
}

func (x *exchange) applications() (any, error) { return x.People.Applications.List(), nil }

func (x *exchange) approve() (any, error) {
	name, err := x.pathName()
	if err != nil {
		return nil, err
	}
	return x.People.Approve(x.caller.String(), name)
}

func (x *exchange) decline() (any, error) {
	name, err := x.pathName()
	if err != nil {
		return nil, err
	}
	return struct{}{}, x.People.Decline(x.caller.String(), name)
}
