package daemon_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/config"
	"mien/internal/dev/daemontest"
	"mien/internal/dev/fixture"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
	"mien/internal/support/parallel"
	"mien/realtime/liveness"
)

// A foretold checker asks for known turns.
type foretold struct {
	liveness.Checker
	turns []liveness.Turn
}

func (f *foretold) New(_ api.Liveness, claim liveness.Claim, _ liveness.Texture) liveness.Check {
	return f.Challenge(claim, f.turns)
}

// A stage is a daemon with real models, at whose camera the person of a head clip acts.
type stage struct {
	*daemon.Daemon
	checker foretold
	cast    func() *fixture.Actor
	actor   *fixture.Actor
}

func newStage(t *testing.T, models *face.Models, path string) *stage {
	frames := fixture.Frames(fixture.Must(camera.OpenFile(fixture.Data(t, path))))
	s := &stage{
		checker: foretold{Checker: liveness.Checker{Sensor: models.Life, Table: liveness.Shipped()}},
		cast:    func() *fixture.Actor { return fixture.NewActor(fixture.HeadClips[path], frames) },
	}
	vision := capture.NewVision(models.NewTracker, camera.OpenFile)
	pool := cameras.NewPool(t.TempDir(), cameras.Drivers{Vision: vision, Open: func(config.Camera) (capture.Source, error) { return s.actor, nil }})
	c := config.Default()
	c.Cameras = []config.Camera{{Name: "front", Source: "rtsp://actor"}}
	s.Daemon = daemontest.Open(t, &daemon.Setup{Cameras: pool, Vision: vision, Recogniser: models.Recogniser, Liveness: &s.checker}, c)
	daemontest.Enrol(t, s.Daemon, "owner", daemon.Call{Uploads: []daemon.Upload{{Path: fixture.Data(t, path)}}})
	return s
}

func (s *stage) answer(t *testing.T, turns []liveness.Turn, reply func(asked api.Action) api.Action) api.Verdict {
	defer time.Sleep(time.Minute) // for the camera to close
	s.actor, s.checker.turns = s.cast(), turns
	s.Lockout.Lift(api.Target{Name: "owner"})
	call := daemon.Call{Prompt: func(p api.Prompt) { s.actor.Perform(reply(p.Action)) }}
	return fixture.Must(s.Attempt(t.Context(), call, api.AttemptRequest{Name: "owner"}))
}

// The clock is fake and stands still during work, so no frame is dropped on a slow machine.
// With MIEN_SOAK, each clip answers every challenge that there is.
func TestRealTurnsPassTheChallengeAndAWrongOneFails(t *testing.T) {
	fixture.Data(t, "")
	models, stride := fixture.Must(face.Load(fixture.Models(), nil)), 47
	if os.Getenv("MIEN_SOAK") != "" {
		stride = 1
	}
	opposite := map[api.Action]api.Action{api.TurnLeft: api.TurnRight, api.TurnRight: api.TurnLeft, api.LookUp: api.LookDown, api.LookDown: api.LookUp}
	verdicts := slices.Concat(parallel.Map(slices.Sorted(maps.Keys(fixture.HeadClips)), func(first int, path string) (verdicts []api.Verdict) {
		s := newStage(t, models, path)
		all := slices.DeleteFunc(s.checker.Challenges(), func(turns []liveness.Turn) bool {
			return slices.ContainsFunc(turns, func(turn liveness.Turn) bool { _, shown := fixture.HeadClips[path].Cut(turn.Action); return !shown })
		})
		synctest.Test(t, func(t *testing.T) {
			wrongly := s.answer(t, all[first%len(all)], func(asked api.Action) api.Action { return opposite[asked] })
			fixture.Equal(t, path+", the wrong way", wrongly.Reason, api.NotLive)
			for i := 5 * first % min(stride, len(all)); i < len(all); i += stride {
				verdict := s.answer(t, all[i], func(asked api.Action) api.Action { return asked })
				if verdicts = append(verdicts, verdict); verdict.Reason != api.Match {
					t.Log(path, all[i], verdict.Reason)
				}
			}
		})
		t.Log(path, summary(verdicts))
		return verdicts
	})...)
	leastPercent := map[bool]int{false: 98, true: 70}[fixture.Fallback()] // dlib knows some people only from the front
	if t.Log(summary(verdicts)); 100*len(granted(verdicts)) < leastPercent*len(verdicts) {
		t.Fail()
	}
}

func TestTurnsThatAreAskedAtOnceCanBeMadeAtOnesOwnPace(t *testing.T) {
	const clip, reading, eachTurn = "liveness/turns/live-1.mp4", 2 * time.Second, 1700 * time.Millisecond
	fixture.Data(t, clip)
	s := newStage(t, fixture.Must(face.Load(fixture.Models(), nil)), clip)
	synctest.Test(t, func(t *testing.T) {
		defer time.Sleep(time.Minute) // for the camera to close
		s.actor, s.checker.turns = s.cast(), []liveness.Turn{liveness.Turns[0], liveness.Turns[1], liveness.Turns[0], liveness.Turns[1]}
		var said []string
		call := daemon.Call{AtOnce: true, Prompt: func(p api.Prompt) {
			said = append(said, p.Text)
			for i, turn := range s.checker.turns {
				time.AfterFunc(reading+time.Duration(i)*eachTurn, func() { s.actor.Perform(turn.Action) })
			}
		}}
		fixture.Equal(t, "verdict", fixture.Must(s.Attempt(t.Context(), call, api.AttemptRequest{Name: "owner"})).Reason, api.Match)
		fixture.Equal(t, "prompts", said, []string{"Turn your head left, right, left, right"})
	})
}

// granted returns the footage that each grant took, in ascending order.
func granted(verdicts []api.Verdict) (milliseconds []int64) {
	for _, verdict := range verdicts {
		if verdict.Reason == api.Match {
			milliseconds = append(milliseconds, verdict.ElapsedMS)
		}
	}
	slices.Sort(milliseconds)
	return milliseconds
}

func summary(verdicts []api.Verdict) string {
	times := append(granted(verdicts), 0)
	return fmt.Sprintf("%d of %d pass, in %d ms at the median", len(times)-1, len(verdicts), times[(len(times)-1)/2])
}
