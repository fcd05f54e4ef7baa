package door

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/internal/dev/fixture"
	"mien/internal/service/daemon"
	"mien/internal/service/doorstep"
	"mien/internal/service/events"
	"mien/internal/service/settings"
)

// The lines of the door called front.
const relayLine, buttonLine, contactLine = 1, 2, 3

const (
	bare  = "[[door]]\nname = 'front'\nallow = ['alice']\n"
	front = bare + "gpio = { chip = 'c', line = 1 }\n"
	wired = front + "exit_button = { chip = 'c', line = 2 }\ncontact = { chip = 'c', line = 3 }\n"
	back  = "[[door]]\nname = 'back'\ngpio = { chip = 'c', line = 4 }\n"
)

// A fakeLine has one user at a time, and keeps its level when it is given up.
type fakeLine struct {
	mu            sync.Mutex
	level         int
	levels        []int // each change
	taken, broken bool
	edge          func()
}

var errBroken = errors.New("broken")

func (l *fakeLine) with(work func()) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.broken {
		return errBroken
	}
	work()
	return nil
}

func (l *fakeLine) Value() (level int, err error) {
	err = l.with(func() { level = l.level })
	return level, err
}

func (l *fakeLine) SetValue(level int) error {
	return l.with(func() {
		if level != l.level {
			if l.level, l.levels = level, append(l.levels, level); l.edge != nil {
				l.edge()
			}
		}
	})
}

func (l *fakeLine) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.taken, l.edge = false, nil
	return nil
}

func (l *fakeLine) setBroken(broken bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.broken = broken
}

// A silent camera sends no frames, so that days pass quickly.
type silent struct{ daemon.Cameras }

func (silent) Watch(ctx context.Context, _ config.Camera, _ func(capture.Observation) bool) error {
	<-ctx.Done()
	return ctx.Err()
}

// idle is a verifier for a doorstep at which nobody stands.
type idle struct{ doorstep.Verifier }

func (idle) Offers(api.Liveness) error               { return nil }
func (idle) Epoch() (epoch daemon.Epoch)             { return epoch }
func (idle) Obstacle(daemon.Call, string) api.Reason { return "" }

// A rig runs doors on fake lines and a fake clock, which starts on Saturday 1 January 2000 at 00:00 UTC.
type rig struct {
	*Doors
	t         *testing.T
	dir, file string
	lines     [8]fakeLine
	stop      func()

	mu     sync.Mutex
	events []api.Event
}

func withRig(t *testing.T, text string, test func(*testing.T, *rig)) {
	r := &rig{dir: t.TempDir(), file: fixture.Write(filepath.Join(t.TempDir(), "mien.toml"), text)}
	r.lines[contactLine].level = 1
	bus := new(events.Bus)
	bus.OnEvent(func(e api.Event) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.events = append(r.events, e)
	})
	// The watcher of files stays outside the bubble, which it would keep from ever being idle.
	live := fixture.Must(settings.Open(r.file, func(c *config.Config) { c.StateDir = r.dir }, bus))
	defer live.Close()
	synctest.Test(t, func(t *testing.T) {
		live.Reload() // so that its channel belongs to the bubble
		r.t, r.Doors = t, &Doors{Settings: live, Events: bus}
		r.start()
		defer func() { r.stop() }()
		test(t, r)
	})
}

func (r *rig) start() {
	r.Doors = &Doors{Settings: r.Settings, Events: r.Events, Cameras: silent{}, Verifier: idle{}, request: r.requestLine}
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	r.stop = func() { cancel(); running.Wait() }
	synctest.Wait()
}

func (r *rig) restart() { r.stop(); r.start() }

func (r *rig) requestLine(p *config.Pin, edge func()) (line, error) {
	l := &r.lines[*p.Line]
	return l, l.with(func() {
		if l.taken {
			r.t.Errorf("line %d is requested twice", *p.Line)
		}
		l.taken, l.edge = true, edge
	})
}

func (r *rig) reload(text string) {
	fixture.Write(r.file, text)
	r.Settings.Reload()
	fixture.Check(r.Settings.Fault())
	synctest.Wait()
}

func (r *rig) pass(d time.Duration) { time.Sleep(d); synctest.Wait() }

// set gives an input a level, and lets it settle.
func (r *rig) set(line, level int) {
	fixture.Check(r.lines[line].SetValue(level))
	r.pass(debounce)
}

func (r *rig) press()    { r.set(buttonLine, 1); r.set(buttonLine, 0) }
func (r *rig) openDoor() { r.set(contactLine, 0) }
func (r *rig) shutDoor() { r.set(contactLine, 1) }

// try gives a command such as "hold front 20m" or "lockdown all", as ann.
func (r *rig) try(text string) error {
	words := append(strings.Fields(text), "", "")
	command := api.DoorCommand{Action: api.DoorAction(words[0]), Door: words[1], For: words[2]}
	if command.Door == "all" {
		command.Door, command.All = "", true
	}
	_, err := r.Command(r.t.Context(), "ann", command)
	synctest.Wait()
	return err
}

func (r *rig) give(commands ...string) {
	r.t.Helper()
	for _, command := range commands {
		if err := r.try(command); err != nil {
			r.t.Fatalf("%s: %v", command, err)
		}
	}
}

func (r *rig) door() *door {
	d, _ := r.running.Load("front")
	return d.(*door)
}

// admit opens the front door as its doorstep would.
func (r *rig) admit(person string) api.Event {
	done := make(chan api.Event, 1)
	r.door().Open(person, "", func(e api.Event) { done <- e })
	return <-done
}

func (r *rig) state() api.DoorState { return r.States()[0] }

// is checks the first door's mode and the level of its relay.
func (r *rig) is(what string, mode api.DoorMode, level int) {
	r.t.Helper()
	s := r.state()
	fixture.Equal(r.t, what, []any{s.Mode, fixture.Must(r.lines[relayLine].Value()), s.Unlocked}, []any{mode, level, level == 1})
}

func (r *rig) modes(what string, want ...api.DoorMode) {
	r.t.Helper()
	var got []api.DoorMode
	for _, s := range r.States() {
		got = append(got, s.Mode)
	}
	fixture.Equal(r.t, what, got, want)
}

// logged checks the events of some kinds since the last call.
func (r *rig) logged(kinds []api.EventKind, want ...string) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	var got []string
	for _, e := range r.events {
		if slices.Contains(kinds, e.Kind) {
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(e.Kind, e.Text, e.Mode, e.Alarm, e.By)), " "))
		}
	}
	r.events = nil
	fixture.Equal(r.t, "events", got, want)
}

var (
	changes = []api.EventKind{api.Commanded, api.ModeChanged, api.Opened, api.ExitPressed}
	alarms  = []api.EventKind{api.Alarmed, api.Cleared}
)
