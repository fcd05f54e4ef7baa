package server

import "mien/api"

func (x *exchange) doorStates() (any, error) { return x.Doors.States(), nil }

func (x *exchange) commandDoor() (any, error) {
	var command api.DoorCommand
	if err := x.read(&command); err != nil {
		return nil, err
	}
	return x.Doors.Command(x.r.Context(), x.caller.String(), command)
}

func (x *exchange) checkDoor() (any, error) {
	var question api.DoorQuestion
	if err := x.readNamed(&question, &question.Person); err != nil {
		return nil, err
	}
	return x.Doors.Check(question, x.Daemon.Gallery.Roster().Find(question.Person))
}
