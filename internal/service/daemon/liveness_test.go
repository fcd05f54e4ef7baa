package daemon_test

import (
	"testing"
	"time"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/daemontest"
	"mien/internal/dev/fixture"
	"mien/internal/service/daemon"
	"mien/realtime/liveness"
)

func TestSlowGuessingAtAChallengeLocksToo(t *testing.T) {
	withRig(t, config.Default(), func(_ *testing.T, r *rig) {
		r.life.Ends = liveness.Failed
		for range 10 {
			time.Sleep(20 * time.Minute)
			r.decides(api.NotLive, anyone, "")
		}
		r.life.Ends = liveness.Alive
		r.decides(api.LockedOut, anyone, "alice")
		r.decides(api.LockedOut, anyone, "")
		time.Sleep(time.Hour)
		r.decides(api.Match, anyone, "alice")
	})
}

func TestAnExemptionHoldsOnlyAtDoors(t *testing.T) {
	withRig(t, config.Default(), func(t *testing.T, r *rig) {
		levels := func() (asked []api.Liveness) {
			for _, call := range []daemon.Call{{Door: "front"}, anyone} {
				r.decides(api.Match, call, "alice")
				asked = append(asked, r.life.Level)
			}
			return asked
		}
		fixture.Equal(t, "before", levels(), []api.Liveness{api.Challenge, api.Challenge})
		fixture.Must(r.Gallery.Update("alice", enroll.Update{Passive: new(true)}, 0, ""))
		fixture.Equal(t, "after", levels(), []api.Liveness{api.Passive, api.Challenge})
	})
}

func TestNoAttemptLowersACamerasUsualTexture(t *testing.T) {
	withRig(t, config.Default(), func(t *testing.T, r *rig) {
		usualAfter := func(score float64, level api.Liveness, ends liveness.Status) liveness.Texture {
			for _, r.life = range []fixture.Life{{Ends: ends, Score: liveness.Texture{Score: score, Known: true}}, {Ends: liveness.Alive}} {
				fixture.Must(r.Attempt(t.Context(), anyone, api.AttemptRequest{Name: "alice", Liveness: level}))
			}
			return r.life.Usual
		}
		fixture.Equal(t, "one person's challenge", usualAfter(3, api.Challenge, liveness.Alive).Known, false)
		r.life.Score = liveness.Texture{Score: 8, Known: true}
		r.scene.Show(stranger)
		daemontest.Enrol(t, r.Daemon, "bob", anyone)
		r.scene.Show(alice)
		fixture.Equal(t, "a dull replay that passes", usualAfter(1, api.Challenge, liveness.Alive).Score, 8)
		fixture.Equal(t, "a failed challenge", usualAfter(20, api.Challenge, liveness.Failed).Score, 8)
		fixture.Equal(t, "a passive grant", usualAfter(20, api.Passive, liveness.Alive).Score, 8)
		fixture.Equal(t, "a passed challenge", usualAfter(9, api.Challenge, liveness.Alive).Score, 9)
	})
}
