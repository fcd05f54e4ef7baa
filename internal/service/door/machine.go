package door

import (
	"cmp"
	"context"
	"errors"
	"time"

	"mien/api"
	"mien/config"
	"mien/internal/service/events"
)

var (
	errLockdown = errors.New("the door is locked down")
	errGone     = errors.New("the door is no longer in service")
	errNoRelay  = errors.New("the door has no relay, and its other outputs carry only single openings")
)

const byExitButton = "the exit button"

// An order is a reason for a mode. Its zero value is none.
type order struct {
	By    string    `json:"by"`
	Since time.Time `json:"since"`
	Until time.Time `json:"-"`
}

func (o order) given() bool { return !o.Since.IsZero() }

// A machine is the state of one door's lock. It outlasts reloads, and its controller's lock guards it.
//
// Commands, grants and inputs only give or withdraw orders. Then step takes the first mode that has one:
//
//	lockdown        relay off, but for the exit button    until a release
//	held            relay on                              until its time, a release or a lockdown
//	unlocked_hours  relay on                              while the hours last
//	pulsing         relay on                              until its time, a lockdown or the door opens
//	locked          relay off                             also in place of the three above while the relay fails
type machine struct {
	bus      *events.Bus
	settings config.Door
	holidays config.Holidays
	relay    pin
	button   input
	contact  contact

	lockdown, hold, hours, pulse order
	hoursAsOf                    time.Time // the minute for which hours was worked out
	// Openings are sent under the permit, which ends as a lockdown begins.
	permit   context.Context
	withdraw context.CancelCauseFunc

	// These are set by step alone.
	mode     api.DoorMode
	behind   order // the one that led to the mode
	unlocked bool

	lastPerson  string
	lastOpening time.Time
}

// The parts of a door that can have a fault.
var parts = []string{"relay", "osdp", "wiegand", "wiegand reader", "usb reader", "webhook", "mqtt", "exit button", "contact", "camera", "liveness", "passes"}

func newMachine(name string, bus *events.Bus, request requestLine, edge func()) *machine {
	newPin := func(part string, edge func()) pin {
		return pin{request: request, edge: edge, report: func(err error) { bus.SetFault(subject(name, part), err) }}
	}
	m := &machine{bus: bus, mode: api.DoorLocked, relay: newPin("relay", nil)}
	m.button.pin, m.contact.pin, m.contact.publish = newPin("exit button", edge), newPin("contact", edge), m.publish
	m.permit, m.withdraw = context.WithCancelCause(context.Background())
	return m
}

// configure requests no line, so that all doors can give theirs up before any takes another's.
func (m *machine) configure(settings config.Door, holidays config.Holidays) {
	m.settings, m.holidays, m.hoursAsOf = settings, holidays, time.Time{}
	var relay *config.Pin
	if settings.GPIO != nil {
		relay = &settings.GPIO.Pin
	}
	if m.relay.rewire(relay) { // they were not meant for whatever the new line works
		m.hold, m.pulse = order{}, order{}
	}
	m.button.rewire(settings.ExitButton)
	m.contact.configure(settings.Contact)
}

// retire locks the door, and gives its lines up.
func (m *machine) retire() {
	m.withdraw(errGone)
	m.configure(config.Door{Name: m.settings.Name}, nil)
	m.step(time.Now(), "")
}

func (m *machine) publish(event api.Event) {
	event.Door = m.settings.Name
	m.bus.Publish(event)
}

func (m *machine) lockedDown() bool { return m.lockdown.given() }

func (m *machine) standsUnlocked() bool { return m.mode == api.DoorHeld || m.mode == api.DoorInHours }

func (m *machine) setLockdown(o order) {
	if o.given() && !m.lockedDown() {
		m.withdraw(errLockdown)
		m.hold, m.pulse = order{}, order{}
		m.contact.excuse(time.Time{})
	} else if !o.given() && m.lockedDown() {
		m.permit, m.withdraw = context.WithCancelCause(context.Background())
	}
	m.lockdown = o
}

func (m *machine) startPulse(grant api.Event) error {
	if m.settings.GPIO == nil {
		return errNoRelay
	}
	return m.unlock(&m.pulse, cmp.Or(grant.Person, grant.By), m.settings.GPIO.Pulse.Duration)
}

// unlock keeps no order that the relay fails to carry out, or the door would unlock later, with nobody there.
func (m *machine) unlock(o *order, by string, length time.Duration) error {
	now := time.Now()
	*o = order{by, now, now.Add(length)}
	if m.step(now, ""); m.relay.fault != nil {
		*o = order{}
	}
	return m.relay.fault
}

// step reads the inputs, drops the orders that have ended, sets the relay and publishes what has changed.
// By is whoever has just given a command, if anybody has.
func (m *machine) step(now time.Time, by string) {
	if m.button.sample(now) && m.button.active {
		m.publish(api.Event{Kind: api.ExitPressed})
		m.pulse = order{byExitButton, now, now.Add(m.settings.GPIO.Pulse.Duration)}
	}
	if opened := m.contact.look(now, m.unlocked); opened || !now.Before(m.pulse.Until) {
		m.pulse = order{}
	}
	if !now.Before(m.hold.Until) {
		m.hold = order{}
	}
	m.followHours(now)

	mode, behind, on := m.wanted()
	if m.unlocked && !on {
		m.contact.excuse(now.Add(latchTime))
	}
	if m.unlocked = m.relay.drive(on); on && !m.unlocked {
		if m.pulse = (order{}); mode != api.DoorLockdown {
			mode, behind = api.DoorLocked, order{}
		}
	}
	if mode != m.mode || mode != api.DoorLocked && behind != m.behind {
		if m.mode, m.behind = mode, behind; mode == api.DoorLocked {
			m.behind = order{By: by, Since: now}
		}
		m.publish(api.Event{Kind: api.ModeChanged, Mode: mode, By: cmp.Or(by, behind.By)})
	}
	m.contact.watch(now, m.standsUnlocked())
}

func (m *machine) wanted() (mode api.DoorMode, behind order, on bool) {
	switch {
	case m.lockedDown(): // any pulse is the exit button's: people must be able to leave
		return api.DoorLockdown, m.lockdown, m.pulse.given()
	case m.hold.given():
		return api.DoorHeld, m.hold, true
	case m.hours.given():
		return api.DoorInHours, m.hours, true
	case m.pulse.given():
		return api.DoorPulsing, m.pulse, true
	}
	return api.DoorLocked, order{}, false
}

// followHours looks at the wall clock anew in each minute, since that clock may be set.
func (m *machine) followHours(now time.Time) {
	minute := now.Truncate(time.Minute)
	if minute.Equal(m.hoursAsOf) {
		return
	}
	if m.hoursAsOf = minute; find(m.settings.UnlockedHours, m.holidays, now).inForce() {
		m.hours = order{Since: cmp.Or(m.hours.Since, now), Until: endOf(m.settings.UnlockedHours, m.holidays, minute)}
	} else {
		m.hours = order{}
	}
}

// deadlines are the times at which a step is due. Those that are zero or past mean nothing.
func (m *machine) deadlines() []time.Time {
	return []time.Time{m.pulse.Until, m.hold.Until, m.button.settles, m.contact.settles}
}

func (m *machine) state() api.DoorState {
	s := api.DoorState{
		Name: m.settings.Name, Mode: m.mode, Unlocked: m.unlocked, HasRelay: m.settings.GPIO != nil,
		By: m.behind.By, Since: m.behind.Since, Until: m.behind.Until,
		LastPerson: m.lastPerson, LastOpening: m.lastOpening, Alarms: m.contact.alarms,
	}
	if m.contact.known {
		s.Open = new(m.contact.open())
	}
	for _, part := range parts {
		if fault := m.bus.Fault(subject(s.Name, part)); fault != "" {
			s.Faults = append(s.Faults, fault)
		}
	}
	return s
}
