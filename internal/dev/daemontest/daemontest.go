// Package daemontest sets a daemon up for tests that run on a fake clock.
package daemontest

import (
	"testing"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/service/daemon"
	"mien/internal/service/events"
	"mien/internal/service/settings"
)

// Open fills in the setup's settings and events. It runs outside the bubble, which a watcher of files would keep from ever being idle.
func Open(t testing.TB, setup *daemon.Setup, c config.Config) *daemon.Daemon {
	c.StateDir = t.TempDir()
	setup.Settings, setup.Events = settings.Fixed(c), new(events.Bus)
	d := fixture.Must(daemon.New(*setup))
	t.Cleanup(func() { fixture.Check(d.Close()) })
	return d
}

// Enrol takes the face from the call's uploads, or else from the first camera.
func Enrol(t testing.TB, d *daemon.Daemon, name string, call daemon.Call) {
	collected := fixture.Must(d.Collect(t.Context(), call, ""))
	fixture.Must(d.Gallery.Enroll(enroll.Enrolment{Name: name, Samples: collected.Samples}, d.Background().Model))
	d.Enrolled(collected, d.Gallery.Roster().Find(name))
}

// History returns the events of one kind.
func History(bus *events.Bus, kind api.EventKind) (found []api.Event) {
	for _, event := range bus.History() {
		if event.Kind == kind {
			found = append(found, event)
		}
	}
	return found
}
