package server

import (
	"cmp"

	"mien/api"
)

func (x *exchange) doorStates() (any, error) { return x.Doors.States(), nil }

func (x *exchange) commandDoor() (any, error) {
	var command api.DoorCommand
	if err := x.read(&command); err != nil {
		return nil, err
	}
	states, err := x.Doors.Command(x.r.Context(), x.caller.String(), command)
	if command.All { // also after an error, since a lockdown that is not saved is in force
		err = cmp.Or(err, x.Fleet.ShareLockdown(x.r.Context()))
		states = x.Doors.States() // the fleet may know of a newer lockdown
	}
	return states, err
}

func (x *exchange) pairDoor() (any, error) {
	var request api.Pairing
	if err := x.read(&request); err != nil {
		return nil, err
	}
	return struct{}{}, x.Doors.Pair(x.caller.String(), request.Door)
}

func (x *exchange) checkDoor() (any, error) {
	var question api.DoorQuestion
	if err := x.readNamed(&question, &question.Person); err != nil {
		return nil, err
	}
	return x.Doors.Check(question, x.Daemon.Gallery.Roster().Find(question.Person))
}
