// Package door watches the doors of the config, checks their rules, and tells
// their outputs: a relay, a webhook and MQTT.
package door

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/internal/service/daemon"
	"mien/internal/service/events"
	"mien/internal/service/settings"
)

// Doors are safe for concurrent use, and do nothing until they Run.
type Doors struct {
	Settings   *settings.Live
	Events     *events.Bus
	Cameras    daemon.Cameras
	Verifier   Verifier
	Recogniser capture.Recogniser

	running sync.Map // of *door, by name
}

// A Verifier decides on the frames that a door feeds it.
type Verifier interface {
	Begin(daemon.Call, api.AttemptRequest) (*daemon.Verification, error)
	// Occupied reports whether an attempt or an enrolment is under way at a camera.
	Occupied(cameraName string) bool
	Epoch() daemon.Epoch
	// Offers returns why a level of liveness cannot be checked.
	Offers(api.Liveness) error
}

// Run keeps each door of the config at work until the context ends.
func (ds *Doors) Run(ctx context.Context) {
	// A reload must not let in again whoever is still standing there.
	known := map[string]*visits{}
	settings.Follow(ctx, ds.Settings, func(c config.Config) config.Config {
		return config.Config{Doors: c.Doors, Cameras: c.Cameras, MQTT: c.MQTT, StateDir: c.StateDir}
	}, func(ctx context.Context, c config.Config) {
		var work sync.WaitGroup
		defer work.Wait()
		var b *broker
		if c.MQTT != nil {
			b = newBroker(ctx, ds.Events, c)
			work.Go(func() { b.run(ctx) })
			b.awaitFirstTry(ctx)
		}
		for _, entry := range c.Doors {
			if known[entry.Name] == nil {
				known[entry.Name] = &visits{recogniser: ds.Recogniser}
			}
			camera, _ := c.Camera(entry.Camera) // the config has checked it
			d := newDoor(ctx, ds, entry, known[entry.Name], b)
			ds.running.Store(entry.Name, d)
			work.Go(func() { d.run(camera); ds.running.Delete(d.Name) })
		}
	})
}

// Badge checks the person whom a badge reader or a keypad has named, and opens the door for them.
func (ds *Doors) Badge(ctx context.Context, call daemon.Call, request api.AttemptRequest) (api.Verdict, error) {
	if len(call.Uploads) > 0 || request.Camera != "" || request.Liveness != "" || request.SkipLiveness {
		return api.Verdict{}, api.Invalid(errors.New("a door has its own camera and liveness, and takes no files"))
	}
	if c := ds.Settings.Config(); c.Door(request.Door) == nil {
		return api.Verdict{}, api.Invalid(fmt.Errorf("there is no door called %q", request.Door))
	}
	d, running := ds.running.Load(request.Door)
	if !running {
		return api.NewVerdict(api.Busy, request.Name), nil
	}
	return d.(*door).badge(ctx, call, request.Name)
}
