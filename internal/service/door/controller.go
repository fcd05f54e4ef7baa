package door

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"mien/api"
	"mien/internal/service/events"
	"mien/internal/service/settings"
	"mien/internal/support/parallel"
)

// A controller keeps a machine for each door of the config, and steps them. It is safe for concurrent use.
type controller struct {
	settings *settings.Live
	bus      *events.Bus
	request  requestLine
	wake     chan struct{} // holds one, and is never closed

	mu        sync.Mutex
	version   int // of the config that the machines have
	stopped   bool
	machines  []*machine // in the config's order
	lockdowns *lockdowns
	saveFault error
	shown     snapshot
	changed   chan struct{} // closed and replaced with shown
}

type snapshot struct {
	states []api.DoorState
	site   SiteLockdown
}

func newController(live *settings.Live, bus *events.Bus, request requestLine) *controller {
	if request == nil {
		request = requestFromKernel
	}
	return &controller{
		settings: live, bus: bus, request: request, wake: make(chan struct{}, 1), version: -1,
		lockdowns: openLockdowns(live.Config().StateDir), changed: make(chan struct{}),
	}
}

// run steps the machines at each edge and deadline, and in each second: that also finds a failed line, and tries it again.
func (ctl *controller) run(ctx context.Context) {
	for ctx.Err() == nil {
		var wait time.Duration
		ctl.locked(func() { wait = ctl.step("") })
		select {
		case <-time.After(wait):
		case <-ctl.wake:
		case <-ctx.Done():
		}
	}
	ctl.change("", func() {
		for _, m := range ctl.machines {
			m.retire()
		}
		ctl.machines, ctl.stopped = nil, true
	})
}

// locked does work on machines that have the config in force.
func (ctl *controller) locked(work func()) {
	ctl.mu.Lock()
	defer ctl.mu.Unlock()
	if version := ctl.settings.Version(); version != ctl.version && !ctl.stopped {
		ctl.version = version
		ctl.configure()
		ctl.step("")
	}
	work()
}

// change is locked for work that the machines must then follow.
func (ctl *controller) change(by string, work func()) {
	ctl.locked(func() {
		if by != "" {
			ctl.step("") // what was due anyway is not their doing
		}
		work()
		ctl.step(by)
	})
	parallel.Wake(ctl.wake) // there may be a new deadline
}

// unsaved returns why a restart would not find the lockdowns as they are.
func (ctl *controller) unsaved() (fault error) {
	ctl.locked(func() { fault = ctl.saveFault })
	return fault
}

// at does work on a door's machine, if there is one.
func (ctl *controller) at(name string, work func(*machine)) {
	ctl.locked(func() {
		if m := ctl.machine(name); m != nil {
			work(m)
		}
	})
}

func (ctl *controller) machine(name string) *machine {
	if i := slices.IndexFunc(ctl.machines, func(m *machine) bool { return m.settings.Name == name }); i >= 0 {
		return ctl.machines[i]
	}
	return nil
}

func (ctl *controller) configure() {
	c := ctl.settings.Config()
	for _, m := range ctl.machines {
		if c.Door(m.settings.Name) == nil {
			m.retire()
		}
	}
	var machines []*machine
	for _, door := range c.Doors {
		m := ctl.machine(door.Name)
		if m == nil {
			m = newMachine(door.Name, ctl.bus, ctl.request, func() { parallel.Wake(ctl.wake) })
		}
		m.configure(door, c.Holidays)
		machines = append(machines, m)
	}
	ctl.machines = machines
	ctl.lockdowns.follow(&c)
}

// step returns how soon the next is due. It sets the relays before it waits for the disk.
func (ctl *controller) step(by string) time.Duration {
	now := time.Now()
	wait := now.Truncate(time.Second).Add(time.Second).Sub(now)
	for _, m := range ctl.machines {
		m.setLockdown(ctl.lockdowns.of(m.settings.Name))
		m.step(now, by)
		for _, deadline := range m.deadlines() {
			if deadline.After(now) {
				wait = min(wait, deadline.Sub(now))
			}
		}
	}
	ctl.save()
	if next := (snapshot{ctl.states(), ctl.lockdowns.Site}); !reflect.DeepEqual(next, ctl.shown) {
		close(ctl.changed)
		ctl.shown, ctl.changed = next, make(chan struct{})
	}
	return wait
}

// save keeps the first error of a row, since each names another temporary file and would be logged anew.
func (ctl *controller) save() {
	if err := ctl.lockdowns.save(); err == nil || ctl.saveFault == nil {
		ctl.saveFault = err
	}
	ctl.bus.SetFault("saving lockdowns", ctl.saveFault)
	ctl.bus.SetFault("lockdown", ctl.lockdowns.fault())
}

func (ctl *controller) states() []api.DoorState {
	states := []api.DoorState{}
	for _, m := range ctl.machines {
		s := m.state()
		s.Outputs, s.Allows = outputsOf(&m.settings, ctl.settings.Config().MQTT != nil), m.settings.Listed()
		s.All = ctl.lockdowns.ofAll().given()
		states = append(states, s)
	}
	return states
}

// permit returns the context for an opening that is about to be sent. It has ended if the door may send none.
func (ctl *controller) permit(name string) context.Context {
	permit, refuse := context.WithCancelCause(context.Background())
	refuse(errGone)
	ctl.at(name, func(m *machine) {
		if permit = m.permit; permit.Err() == nil && m.settings.GPIO == nil {
			m.contact.excuse(time.Now().Add(remoteTime))
		}
	})
	return permit
}
