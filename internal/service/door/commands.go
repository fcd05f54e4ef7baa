package door

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"mien/api"
	"mien/internal/service/events"
)

// Command logs a command and carries it out. It returns the states of the doors that it was for.
// An opening waits for its outputs, for 5 s at most. A refusal is an *api.Error.
func (ds *Doors) Command(ctx context.Context, by string, command api.DoorCommand) ([]api.DoorState, error) {
	length, err := command.Check()
	if err != nil {
		return nil, err
	}
	ctl := ds.controller()
	ctl.change(by, func() { err = ctl.obey(by, command, length) })
	if err == nil && command.Action == api.OpenDoor {
		err = ds.open(ctx, command.Door, by)
	} else if command.Action != api.HoldDoor {
		err = cmp.Or(err, ctl.unsaved())
	}
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(ds.States(), func(s api.DoorState) bool { return !command.All && s.Name != command.Door }), nil
}

// obey does all of a command but send its opening.
func (ctl *controller) obey(by string, command api.DoorCommand, length time.Duration) error {
	m := ctl.machine(command.Door)
	if ctl.stopped {
		return context.Canceled
	} else if m == nil && !command.All {
		return errNoDoor(command.Door)
	}
	event := api.Event{Kind: api.Commanded, Door: command.Door, By: by, Text: command.String()}
	if why := ctl.refusal(m, command); why != nil {
		event.Text += ", refused: " + why.Error()
		ctl.bus.Publish(event)
		return failure(command, http.StatusConflict, why)
	}
	ctl.bus.Publish(event)
	switch lock := command.Action == api.LockDownDoor; {
	case command.Action == api.OpenDoor:
	case command.Action == api.HoldDoor:
		if err := m.unlock(&m.hold, by, length); err != nil {
			return failure(command, http.StatusServiceUnavailable, fmt.Errorf("the relay has failed: %w", err))
		}
	case command.All:
		ctl.lockdowns.setAll(lock, by)
		for _, m := range ctl.machines {
			m.hold = order{}
		}
	case lock:
		ctl.lockdowns.set(command.Door, order{By: by, Since: time.Now()})
	default:
		if m.hold = (order{}); m.lockedDown() {
			ctl.lockdowns.set(command.Door, order{})
		}
	}
	return nil
}

func (ctl *controller) refusal(m *machine, command api.DoorCommand) error {
	switch {
	case command.All || command.Action == api.LockDownDoor:
	case ctl.lockdowns.ofAll().given():
		return errors.New("all doors are locked down, and only a release of all ends that")
	case command.Action != api.ReleaseDoor && m.lockedDown():
		return errLockdown
	case command.Action == api.HoldDoor && m.settings.GPIO == nil:
		return errNoRelay
	}
	return nil
}

func failure(command api.DoorCommand, status int, why error) error {
	return &api.Error{Message: fmt.Sprintf("cannot %s %s: %v", command.Action, command.Door, why), Status: status}
}

// open waits out the moment in which a reload starts the door anew.
func (ds *Doors) open(ctx context.Context, name, by string) error {
	command, sent := api.DoorCommand{Action: api.OpenDoor, Door: name}, make(chan api.Event, 1)
	for deadline := time.Now().Add(2 * retryAfter); !ds.startOpening(name, by, sent); time.Sleep(retryAfter / 50) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return failure(command, http.StatusServiceUnavailable, errors.New("the door is still starting; try again"))
		}
	}
	switch event := <-sent; {
	case event.Kind == api.Opened:
		return nil
	case len(event.Outputs) == 0:
		return failure(command, http.StatusConflict, errors.New("it "+event.Text))
	default:
		return failure(command, http.StatusServiceUnavailable, errors.New(events.Outputs(event.Outputs...)))
	}
}

func (ds *Doors) startOpening(name, by string, sent chan<- api.Event) bool {
	running, ok := ds.running.Load(name)
	if !ok {
		return false
	}
	d := running.(*door)
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stopped || d.ctx.Err() != nil {
		return false
	}
	d.Open("", by, func(event api.Event) { sent <- event })
	return true
}

// States describes the doors, in the config's order. A listener of the bus must not call it, nor any other method.
func (ds *Doors) States() (states []api.DoorState) {
	ctl := ds.controller()
	ctl.locked(func() { states = ctl.states() })
	return states
}

// Changed returns a channel that is closed once States or Site may have changed. Take it before reading them.
func (ds *Doors) Changed() (changed <-chan struct{}) {
	ctl := ds.controller()
	ctl.locked(func() { changed = ctl.changed })
	return changed
}

// Site returns the last lockdown or release of all doors, given here or elsewhere. It outlasts a restart.
func (ds *Doors) Site() (site SiteLockdown) {
	ctl := ds.controller()
	ctl.locked(func() { site = ctl.lockdowns.Site })
	return site
}

// SetSite takes a lockdown or release from elsewhere, unless Site is as new. Of two at one time, the lockdown wins.
// Such a release leaves the lockdowns of single doors. After an error it is in force, but not yet saved.
func (ds *Doors) SetSite(site SiteLockdown) error {
	ctl, command := ds.controller(), api.DoorCommand{Action: api.ReleaseDoor, All: true}
	if site.On {
		command.Action = api.LockDownDoor
	}
	ctl.change(site.By, func() {
		if site.supersedes(ctl.lockdowns.Site) {
			ctl.lockdowns.Site, ctl.lockdowns.unsaved = site, true
			ctl.bus.Publish(api.Event{Kind: api.Commanded, By: site.By, Text: command.String()})
		}
	})
	return ctl.unsaved()
}
