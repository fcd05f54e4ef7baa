package daemon_test

import (
	"testing"
	"testing/synctest"

	"mien/api"
	"mien/config"
	"mien/internal/dev/daemontest"
	"mien/internal/dev/fixture"
	"mien/internal/service/daemon"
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

func withRig(t *testing.T, c config.Config, test func(*testing.T, *rig)) {
	r := &rig{life: fixture.Life{Ends: liveness.Alive}}
	r.Setup = daemon.Setup{Cameras: &r.scene, Recogniser: fixture.Recogniser("tiles"), Liveness: &r.life}
	r.Daemon = daemontest.Open(t, &r.Setup, c)
	synctest.Test(t, func(t *testing.T) {
		r.t = t
		r.scene.Show(alice)
		daemontest.Enrol(t, r.Daemon, "alice", daemon.Call{})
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

func (r *rig) count(kind api.EventKind) int { return len(daemontest.History(r.Events, kind)) }
