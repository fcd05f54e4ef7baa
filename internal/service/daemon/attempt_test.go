package daemon_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
	"mien/realtime/liveness"
)

var anyone daemon.Call

func TestEachVerdictIsPublishedOnce(t *testing.T) {
	withRig(t, config.Default(), func(t *testing.T, r *rig) {
		r.decides(api.Match, anyone, "alice")
		r.decides(api.Match, anyone, "")
		r.decides(api.NotEnrolled, anyone, "bob")
		r.decides(api.NotAllowed, daemon.Call{Objection: func(e *enroll.Entry) api.Reason { return map[bool]api.Reason{true: api.NotAllowed}[e != nil] }}, "alice")
		r.life.Ends = liveness.Failed
		r.decides(api.NotLive, anyone, "alice")
		r.scene.Show(stranger)
		r.decides(api.NoMatch, anyone, "alice")
		r.scene.Show(fixture.Nobody)
		r.decides(api.NoFace, anyone, "alice")
		r.scene.Break(cameras.Fault{Cause: errors.New("unplugged")})
		r.decides(api.NoCamera, anyone, "alice")
		fixture.Equal(t, "verdicts", r.count(api.Decided), 8)
		fixture.Equal(t, "the camera is occupied", r.Occupied("default"), false)
	})
}

type revocations struct{ revoked, stale bool }

func (r *revocations) Revoked(_, _ string) bool { return r.revoked }
func (r *revocations) Stale() bool              { return r.stale }

func TestWhatChangesDuringAChallengeStillCounts(t *testing.T) {
	withRig(t, config.Default(), func(_ *testing.T, r *rig) {
		fleet := new(revocations)
		r.Revocations = fleet
		meanwhile := func(change func()) daemon.Call { return daemon.Call{Prompt: func(api.Prompt) { change() }} }
		r.decides(api.Match, meanwhile(func() { r.decides(api.Busy, anyone, "alice") }), "alice")
		r.decides(api.NotEnrolled, meanwhile(func() { fleet.revoked = true }), "alice")
		*fleet = revocations{stale: true}
		r.decides(api.Stale, anyone, "alice")
		*fleet = revocations{}
		fixture.Must(r.Gallery.Update("alice", enroll.Update{Expires: new(time.Now().Add(time.Second))}, 0, ""))
		r.decides(api.Expired, anyone, "alice")
		fixture.Must(r.Gallery.Update("alice", enroll.Update{Expires: new(time.Time)}, 0, ""))
		r.decides(api.NotEnrolled, meanwhile(func() { fixture.Check(r.Gallery.Remove("alice")) }), "alice")
	})
}

func TestHangingUpSavesNoGuess(t *testing.T) {
	withRig(t, config.Default(), func(t *testing.T, r *rig) {
		r.scene.Show(stranger)
		for range 5 {
			ctx, hangUp := context.WithCancel(t.Context())
			time.AfterFunc(time.Second, hangUp)
			_, err := r.Attempt(ctx, anyone, api.AttemptRequest{Name: "alice"})
			fixture.Equal(t, "error", err, context.Canceled)
		}
		fixture.Equal(t, "verdicts and locks", []int{r.count(api.Decided), r.count(api.Locked)}, []int{5, 1})
		r.scene.Show(alice)
		r.decides(api.LockedOut, anyone, "alice")
		time.Sleep(30 * time.Second)
		r.decides(api.Match, anyone, "alice")
	})
}
