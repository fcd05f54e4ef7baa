package daemon_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/config"
	"mien/internal/dev/fixture"
	"mien/internal/service/door"
)

func TestADoorFeedsItsOneWatchToEachAttempt(t *testing.T) {
	c := fixture.Must(config.Parse("", []byte("[[door]]\nname = 'front'\nallow = ['alice']")))
	withRig(t, c, func(t *testing.T, r *rig) {
		doors := &door.Doors{Settings: r.Settings, Events: r.Events, Cameras: &r.scene, Verifier: r.Daemon, Recogniser: r.Recogniser}
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		r.scene.Watchers.Store(0)
		go doors.Run(ctx)
		time.Sleep(5 * time.Second)
		fixture.Equal(t, "openings for one visit", r.count(api.Opened), 1)

		r.scene.Show(stranger)
		time.Sleep(time.Second)
		time.AfterFunc(time.Second, func() { r.scene.Show(alice) })
		verdict := fixture.Must(doors.Badge(ctx, anyone, api.AttemptRequest{Name: "alice", Door: "front"}))
		synctest.Wait()
		fixture.Equal(t, "a badge that cuts identifying short", verdict.Reason, api.Match)
		fixture.Equal(t, "openings, verdicts and watches", []int{r.count(api.Opened), r.count(api.Decided), int(r.scene.Watchers.Load())}, []int{2, 2, 1})
	})
}
