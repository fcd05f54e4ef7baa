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

// A panel keeps a machine for each door of the config, and steps them. It is safe for concurrent use.
type panel struct {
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

func newPanel(live *settings.Live, bus *events.Bus, request requestLine) *panel {
	if request == nil {
		request = requestFromKernel
	}
	return &panel{
		settings: live, bus: bus, request: request, wake: make(chan struct{}, 1), version: -1,
		lockdowns: openLockdowns(live.Config().StateDir), changed: make(chan struct{}),
	}
}

// run steps the machines at each edge and deadline, and in each second: that also finds a failed line, and tries it again.
func (p *panel) run(ctx context.Context) {
	for ctx.Err() == nil {
		var wait time.Duration
		p.locked(func() { wait = p.step("") })
		select {
		case <-time.After(wait):
		case <-p.wake:
		case <-ctx.Done():
		}
	}
	p.change("", func() {
		for _, m := range p.machines {
			m.retire()
		}
		p.machines, p.stopped = nil, true
	})
}

// locked does work on machines that have the config in force.
func (p *panel) locked(work func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if version := p.settings.Version(); version != p.version && !p.stopped {
		p.version = version
		p.configure()
		p.step("")
	}
	work()
}

// change is locked for work that the machines must then follow.
func (p *panel) change(by string, work func()) {
	p.locked(func() {
		if by != "" {
			p.step("") // what was due anyway is not their doing
		}
		work()
		p.step(by)
	})
	parallel.Wake(p.wake) // there may be a new deadline
}

// unsaved returns why a restart would not find the lockdowns as they are.
func (p *panel) unsaved() (fault error) {
	p.locked(func() { fault = p.saveFault })
	return fault
}

// at does work on a door's machine, if there is one.
func (p *panel) at(name string, work func(*machine)) {
	p.locked(func() {
		if m := p.machine(name); m != nil {
			work(m)
		}
	})
}

func (p *panel) machine(name string) *machine {
	if i := slices.IndexFunc(p.machines, func(m *machine) bool { return m.settings.Name == name }); i >= 0 {
		return p.machines[i]
	}
	return nil
}

func (p *panel) configure() {
	c := p.settings.Config()
	for _, m := range p.machines {
		if c.Door(m.settings.Name) == nil {
			m.retire()
		}
	}
	var machines []*machine
	for _, door := range c.Doors {
		m := p.machine(door.Name)
		if m == nil {
			m = newMachine(door.Name, p.bus, p.request, func() { parallel.Wake(p.wake) })
		}
		m.configure(door, c.Holidays)
		machines = append(machines, m)
	}
	p.machines = machines
	p.lockdowns.follow(&c)
}

// step returns how soon the next is due. It sets the relays before it waits for the disk.
func (p *panel) step(by string) time.Duration {
	now := time.Now()
	wait := now.Truncate(time.Second).Add(time.Second).Sub(now)
	for _, m := range p.machines {
		m.setLockdown(p.lockdowns.of(m.settings.Name))
		m.step(now, by)
		for _, deadline := range m.deadlines() {
			if deadline.After(now) {
				wait = min(wait, deadline.Sub(now))
			}
		}
	}
	p.save()
	if next := (snapshot{p.states(), p.lockdowns.Site}); !reflect.DeepEqual(next, p.shown) {
		close(p.changed)
		p.shown, p.changed = next, make(chan struct{})
	}
	return wait
}

// save keeps the first error of a row, since each names another temporary file and would be logged anew.
func (p *panel) save() {
	if err := p.lockdowns.save(); err == nil || p.saveFault == nil {
		p.saveFault = err
	}
	p.bus.SetFault("saving lockdowns", p.saveFault)
	p.bus.SetFault("lockdown", p.lockdowns.fault())
}

func (p *panel) states() []api.DoorState {
	states := []api.DoorState{}
	for _, m := range p.machines {
		s := m.state()
		s.Outputs, s.Allows = outputsOf(&m.settings, p.settings.Config().MQTT), m.settings.Listed()
		s.All = p.lockdowns.ofAll().given()
		states = append(states, s)
	}
	return states
}

// permit returns the context for an opening that is about to be sent. It has ended if the door may send none.
func (p *panel) permit(name string) context.Context {
	permit, refuse := context.WithCancelCause(context.Background())
	refuse(errGone)
	p.at(name, func(m *machine) {
		if permit = m.permit; permit.Err() == nil && m.settings.GPIO == nil {
			m.contact.excuse(time.Now().Add(remoteTime))
		}
	})
	return permit
}
