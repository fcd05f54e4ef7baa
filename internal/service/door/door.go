package door

import (
	"context"
	"sync"
	"time"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/service/doorstep"
)

const retryAfter = time.Second

// A door joins its doorstep to its outputs.
type door struct {
	config.Door
	doors *Doors
	ctx   context.Context // ends with these settings

	doorstep *doorstep.Doorstep
	relay    *relay // nil if there is none
	outputs  []namedOutput
	work     sync.WaitGroup // the relay, and the openings under way
}

// newDoor takes a nil broker if there is none.
func newDoor(ctx context.Context, doors *Doors, settings config.Door, visits *doorstep.Visits, b *broker) *door {
	d := &door{Door: settings, doors: doors, ctx: ctx}
	d.doorstep = &doorstep.Doorstep{Settings: settings, Door: d, Cameras: doors.Cameras, Verifier: doors.Verifier, Visits: visits}
	if settings.GPIO != nil {
		d.relay = newRelay(settings.GPIO, func(err error) { d.SetFault("relay", err) })
		d.outputs = append(d.outputs, namedOutput{"relay", d.relay})
	}
	if settings.Webhook != nil {
		d.outputs = append(d.outputs, namedOutput{"webhook", webhook{settings.Webhook, func(err error) { d.SetFault("webhook", err) }}})
	}
	if b != nil {
		d.outputs = append(d.outputs, namedOutput{"mqtt", b})
	}
	return d
}

// subject names a part of a door in a fault.
func subject(door, part string) string { return "door " + door + ", " + part }

func (d *door) SetFault(part string, err error) {
	d.doors.Events.SetFault(subject(d.Name, part), err)
}

func (d *door) Publish(event api.Event) {
	event.Door, event.Camera = d.Name, d.Camera
	d.doors.Events.Publish(event)
}

func (d *door) run(camera config.Camera) {
	if d.relay != nil {
		d.work.Go(func() { d.relay.run(d.ctx) })
	}
	d.doorstep.Run(d.ctx, camera)
	d.work.Wait()
	for _, o := range d.outputs {
		d.SetFault(o.name, nil)
	}
}

// Objection goes by the config as it is now, which may be newer than the door.
func (d *door) Objection(person *enroll.Entry) api.Reason {
	now := d.doors.Settings.Config()
	if settings := now.Door(d.Name); settings == nil || person != nil && !Allows(settings, person.Name, person.Groups, time.Now()) {
		return api.NotAllowed
	}
	return ""
}

func (d *door) StandsUnlocked() bool { return false }
