// Package door watches the doors of the config, checks their rules, obeys commands and
// inputs, and tells their outputs: a relay or an access panel, a webhook and MQTT.
package door

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/service/daemon"
	"mien/internal/service/doorstep"
	"mien/internal/service/events"
	"mien/internal/service/settings"
)

// Doors are safe for concurrent use, and do nothing until they Run.
type Doors struct {
	Settings   *settings.Live
	Events     *events.Bus
	Cameras    daemon.Cameras
	Verifier   doorstep.Verifier
	Recogniser capture.Recogniser
	// Roster knows whose a badge is, and Vault seals the keys of access panels.
	Roster func() enroll.Roster
	Vault  *enroll.Vault
	// Entered, if set, is told of each person for whom a door has opened.
	Entered func(person, door string) error

	running sync.Map // of *door, by name
	panels  sync.Map // of accessPanel, by the door's name

	request        requestLine // nil for the kernel's lines
	makeController sync.Once
	theController  *controller
}

// controller is made on first use, since a command may come before Run.
func (ds *Doors) controller() *controller {
	ds.makeController.Do(func() { ds.theController = newController(ds.Settings, ds.Events, ds.request) })
	return ds.theController
}

// Run keeps each door of the config at work until the context ends.
func (ds *Doors) Run(ctx context.Context) {
	var control sync.WaitGroup
	defer control.Wait()
	control.Go(func() { ds.controller().run(ctx) })
	control.Go(func() { ds.runWiring(ctx) })
	var started []*door
	settings.Follow(ctx, ds.Settings, func(c config.Config) config.Config {
		return config.Config{Doors: c.Doors, Cameras: c.Cameras, MQTT: c.MQTT, StateDir: c.StateDir}
	}, func(ctx context.Context, c config.Config) {
		var work sync.WaitGroup
		defer work.Wait()
		var b *broker
		if c.MQTT != nil {
			b = newBroker(ctx, ds, c)
			work.Go(func() { b.run(ctx) })
			b.awaitFirstTry(ctx)
		}
		stopped := started
		started = nil
		for _, entry := range c.Doors {
			camera, _ := c.Camera(entry.Camera) // the config has checked it
			d := newDoor(ctx, ds, entry, ds.inheritVisits(&stopped, entry), b)
			started = append(started, d)
			ds.running.Store(entry.Name, d)
			work.Go(func() { d.run(camera); ds.running.Delete(d.Name) })
		}
	})
}

// inheritVisits takes over those of a stopped door at the same camera, whatever its name, so that
// a reload does not let in again whoever is still standing there.
func (ds *Doors) inheritVisits(stopped *[]*door, settings config.Door) *doorstep.Visits {
	i := slices.IndexFunc(*stopped, func(d *door) bool { return d.Camera == settings.Camera })
	if i < 0 {
		return &doorstep.Visits{Recogniser: ds.Recogniser}
	}
	visits := (*stopped)[i].doorstep.Visits
	*stopped = slices.Delete(*stopped, i, i+1)
	return visits
}

func errNoDoor(name string) error { return api.Invalid(fmt.Errorf("there is no door called %q", name)) }

// Badge checks the person whom a badge reader or a keypad has named, and opens the door for them.
func (ds *Doors) Badge(ctx context.Context, call daemon.Call, request api.AttemptRequest) (api.Verdict, error) {
	if len(call.Uploads) > 0 || request.Camera != "" || request.Liveness != "" || request.SkipLiveness {
		return api.Verdict{}, api.Invalid(errors.New("a door has its own camera and liveness, and takes no files"))
	}
	if c := ds.Settings.Config(); c.Door(request.Door) == nil {
		return api.Verdict{}, errNoDoor(request.Door)
	}
	d, running := ds.running.Load(request.Door)
	if !running {
		return api.NewVerdict(api.Busy, request.Name), nil
	}
	return d.(*door).doorstep.Badge(ctx, call, request.Name)
}

// Screen returns what a door's screen shows now. Without a name, that is the first door.
func (ds *Doors) Screen(name string) api.Screen {
	c := ds.Settings.Config()
	if name == "" && len(c.Doors) > 0 {
		name = c.Doors[0].Name
	}
	settings := c.Door(name)
	if settings == nil {
		return api.Screen{Door: name, Message: api.ShowNoDoor}
	} else if d, running := ds.running.Load(name); running {
		return d.(*door).doorstep.Screen()
	}
	return api.Screen{Door: name, Camera: settings.Camera, Message: api.ShowWait}
}
