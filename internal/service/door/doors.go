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
)

// Doors are safe for concurrent use.
type Doors struct {
	daemon   *daemon.Daemon
	embedder capture.Embedder
	open     sync.Map // of *door, by name
}

// New returns doors that do nothing until they Run.
func New(d *daemon.Daemon, embedder capture.Embedder) *Doors {
	return &Doors{daemon: d, embedder: embedder}
}

// Run keeps each door of the config at work until the context ends.
func (ds *Doors) Run(ctx context.Context) {
	// A reload must not let in again whoever is still standing there.
	known := map[string]*visits{}
	daemon.Follow(ctx, ds.daemon, func(c config.Config) config.Config {
		return config.Config{Doors: c.Doors, Cameras: c.Cameras, MQTT: c.MQTT}
	}, func(ctx context.Context, c config.Config) {
		var work sync.WaitGroup
		defer work.Wait()
		if c.MQTT != nil {
			b := newBroker(ctx, ds.daemon, c)
			work.Go(func() { b.run(ctx) })
			b.awaitFirstTry(ctx)
		}
		for _, settings := range c.Doors {
			if known[settings.Name] == nil {
				known[settings.Name] = &visits{embedder: ds.embedder}
			}
			d := newDoor(ctx, ds.daemon, settings, known[settings.Name])
			ds.open.Store(settings.Name, d)
			work.Go(func() { d.run(); ds.open.Delete(d.Name) })
		}
	})
}

// Badge checks the person whom a badge reader or a keypad has named, and opens the door for them.
func (ds *Doors) Badge(ctx context.Context, call daemon.Call, request api.AttemptRequest) (api.Verdict, error) {
	if len(call.Uploads) > 0 || request.Camera != "" || request.Liveness != "" || request.SkipLiveness {
		return api.Verdict{}, api.Invalid(errors.New("a door has its own camera and liveness, and takes no files"))
	}
	if c := ds.daemon.Config(); c.Door(request.Door) == nil {
		return api.Verdict{}, api.Invalid(fmt.Errorf("there is no door called %q", request.Door))
	}
	d, running := ds.open.Load(request.Door)
	if !running {
		return api.NewVerdict(api.Busy, request.Name), nil
	}
	return d.(*door).badge(ctx, call, request.Name)
}
