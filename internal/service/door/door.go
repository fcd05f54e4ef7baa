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
	outputs  []output

	mu      sync.Mutex // keeps a command from adding work once the door has stopped
	stopped bool
	work    sync.WaitGroup // the openings under way
}

// newDoor takes a nil broker if there is none.
func newDoor(ctx context.Context, doors *Doors, settings config.Door, visits *doorstep.Visits, b *broker) *door {
	d := &door{Door: settings, doors: doors, ctx: ctx}
	d.doorstep = &doorstep.Doorstep{Settings: settings, Door: d, Cameras: doors.Cameras, Verifier: doors.Verifier, Visits: visits}
	senders := map[string]sender{
		api.ToRelay: unanswered(relay{doors.controller()}.deliver), api.ToOSDP: d.sendToPanel, api.ToWiegand: d.sendToPanel, "mqtt": unanswered(b.deliver),
		"webhook": unanswered(webhook{settings.Webhook, func(err error) { d.SetFault("webhook", err) }}.deliver),
	}
	for _, name := range outputsOf(&settings, b != nil) {
		d.outputs = append(d.outputs, output{name, senders[name]})
	}
	return d
}

// outputsOf names a door's outputs. The one that works the lock comes first.
func outputsOf(settings *config.Door, hasBroker bool) (names []string) {
	add := func(name string, has bool) {
		if has {
			names = append(names, name)
		}
	}
	add(api.ToRelay, settings.GPIO != nil)
	add(api.ToOSDP, settings.OSDP != nil)
	add(api.ToWiegand, settings.WiegandOut != nil)
	add("webhook", settings.Webhook != nil)
	add("mqtt", hasBroker)
	return names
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
	d.doorstep.Run(d.ctx, camera)
	d.mu.Lock()
	d.stopped = true
	d.mu.Unlock()
	d.work.Wait()
	d.SetFault("webhook", nil)
	d.SetFault("mqtt", nil)
}

// Objection goes by the config as it is now, which may be newer than the door.
func (d *door) Objection(person *enroll.Entry) api.Reason {
	reason := api.NotAllowed
	d.doors.controller().at(d.Name, func(m *machine) {
		if m.lockedDown() {
			reason = api.Lockdown
		} else if person == nil || judge(&m.settings, m.holidays, person.Name, person.Groups, time.Now()).allowed {
			reason = ""
		}
	})
	return reason
}

// StandsUnlocked is false during a pulse, which ends too soon to let the next person go unjudged.
func (d *door) StandsUnlocked() (unlocked bool) {
	d.doors.controller().at(d.Name, func(m *machine) { unlocked = m.standsUnlocked() })
	return unlocked
}
