package daemon_test

import (
	"testing"
	"testing/synctest"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/service/daemon"
	"mien/internal/service/events"
	"mien/internal/service/settings"
	"mien/realtime/liveness"
)

// The people of fixture.Crop.
const alice, stranger = 1, 2

// A rig is a daemon on a scripted scene and a fake clock. Alice is enrolled, and in view.
type rig struct {
	*daemon.Daemon
	daemon.Setup
	t     *testing.T
	scene fixture.Scene
	life  fixture.Life
}

// open runs outside the bubble, which a watcher of files would keep from ever being idle.
func open(t *testing.T, setup *daemon.Setup, c config.Config) *daemon.Daemon {
	c.StateDir = t.TempDir()
	setup.Settings, setup.Events = settings.Fixed(c), new(events.Bus)
	d := fixture.Must(daemon.New(*setup))
	t.Cleanup(func() { fixture.Check(d.Close()) })
	return d
}

func enrol(t *testing.T, d *daemon.Daemon, name string, call daemon.Call) {
	collected := fixture.Must(d.Collect(t.Context(), call, ""))
	fixture.Must(d.Gallery.Enroll(enroll.Enrolment{Name: name, Samples: collected.Samples}, d.Background().Model))
	d.Enrolled(collected, d.Gallery.Roster().Find(name))
}

func withRig(t *testing.T, c config.Config, test func(*testing.T, *rig)) {
	r := &rig{life: fixture.Life{Ends: liveness.Alive}}
	r.Setup = daemon.Setup{Cameras: &r.scene, Recogniser: fixture.Recogniser("tiles"), Liveness: &r.life}
	r.Daemon = open(t, &r.Setup, c)
	synctest.Test(t, func(t *testing.T) {
		r.t = t
		r.scene.Show(alice)
		enrol(t, r.Daemon, "alice", daemon.Call{})
		test(t, r)
	})
}

func (r *rig) decides(want api.Reason, call daemon.Call, name string) {
	r.t.Helper()
	verdict, err := r.Attempt(r.t.Context(), call, api.AttemptRequest{Name: name})
	if err != nil || verdict.Reason != want {
		r.t.Errorf("got %+v, %v; want %s", verdict, err, want)
	}
}

func (r *rig) count(kind api.EventKind) (n int) {
	for _, event := range r.Events.History() {
		if event.Kind == kind {
			n++
		}
	}
	return n
}
