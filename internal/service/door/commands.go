package door

import (
	"context"
	"errors"
	"time"

	"mien/api"
)

// A SiteLockdown is the last lockdown or release of all doors. Its zero value is older than any.
type SiteLockdown struct {
	On   bool      `json:"on"`
	Time time.Time `json:"time"`
	By   string    `json:"by"`
}

// Command logs a command and carries it out. It returns the states of the doors that it was for.
// An opening waits for its outputs, for 5 s at most. A refusal is an *api.Error.
func (ds *Doors) Command(_ context.Context, _ string, command api.DoorCommand) ([]api.DoorState, error) {
	if _, err := command.Check(); err != nil {
		return nil, err
	}
	return nil, errors.ErrUnsupported
}

// States describes the doors, in the config's order. A listener of the bus must not call it, nor any other method.
func (ds *Doors) States() []api.DoorState {
	states := []api.DoorState{}
	for _, d := range ds.Settings.Config().Doors {
		states = append(states, api.DoorState{Name: d.Name, Mode: api.DoorLocked, HasRelay: d.GPIO != nil})
	}
	return states
}

// Changed returns a channel that is closed once States or Site may have changed. Take it before reading them.
func (ds *Doors) Changed() <-chan struct{} { return nil }

// Site returns the last lockdown or release of all doors, given here or elsewhere. It outlasts a restart.
func (ds *Doors) Site() SiteLockdown { return SiteLockdown{} }

// SetSite takes a lockdown or release from elsewhere, unless Site is as new. Of two at one time, the lockdown wins.
// Such a release leaves the lockdowns of single doors. After an error it is in force, but not yet saved.
func (ds *Doors) SetSite(SiteLockdown) error { return errors.ErrUnsupported }
