package lab_test

import (
	"fmt"
	"image"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/dev/fixture"
	"mien/internal/lab"
	"mien/internal/support/parallel"
	"mien/realtime/liveness"
)

var newLab = sync.OnceValue(func() *lab.Lab {
	models := fixture.Must(face.Load(fixture.Models(), nil))
	return &lab.Lab{
		Vision:   capture.NewVision(models.NewTracker, camera.OpenFile),
		Models:   enroll.Models{Recogniser: models.Recogniser, Background: background.Default()},
		Progress: func(string, int) func() { return func() {} },
	}
})

func enrolled(path string) *enroll.Profile {
	var collector enroll.Collector
	fixture.Check(newLab().Vision.WatchFile(path, func(o capture.Observation) bool { collector.Observe(o); return true }))
	profile, _, err := newLab().Enrol("owner", &collector)
	return fixture.Must(profile, err)
}

func frames(path string) []image.RGBA { return fixture.Frames(fixture.Must(camera.OpenFile(path))) }

// A player is a camera of 25 frames a second, which plays its queue and then refills it.
type player struct {
	queue  []image.RGBA
	refill []image.RGBA
	played int
}

func (p *player) Read(frame *capture.Frame) error {
	if len(p.queue) == 0 {
		p.queue = p.refill
	}
	frame.Image, frame.Time, p.queue = p.queue[0], time.Time{}.Add(p.elapsed()), p.queue[1:]
	p.played++
	return nil
}

func (p *player) elapsed() time.Duration { return time.Duration(p.played) * fixture.FrameInterval }

func (*player) Close() error { return nil }

// answer has an actor make the turn that reply gives for each prompt.
func answer(t *testing.T, actor *fixture.Actor, owner *enroll.Profile, turns [liveness.TurnsAsked]liveness.Turn, reply func(asked api.Action) api.Action) (reason api.Reason, took time.Duration) {
	synctest.Test(t, func(*testing.T) {
		began := time.Now()
		outcome := fixture.Must(newLab().Attempt(actor, owner, liveness.NewChallenge(turns), func(p api.Prompt) { actor.Perform(reply(p.Action)) }))
		reason, took = outcome.Reason, time.Since(began)
	})
	return reason, took
}

func everySequence() (all [][liveness.TurnsAsked]liveness.Turn) {
	for i := range 64 {
		all = append(all, [...]liveness.Turn{liveness.Turns[i%4], liveness.Turns[i/4%4], liveness.Turns[i/16]})
	}
	return all
}

func TestTheRightTurnsPassAndAWrongOneFails(t *testing.T) {
	owner := enrolled(fixture.Data(t, "eval/vidtimit/fadg0/sa1.mp4"))
	for path, cuts := range fixture.HeadTurns {
		clip := frames(fixture.Data(t, path))
		times := parallel.Map(everySequence(), func(i int, turns [liveness.TurnsAsked]liveness.Turn) time.Duration {
			reason, took := answer(t, fixture.NewActor(clip, cuts), owner, turns, func(asked api.Action) api.Action { return asked })
			fixture.Equal(t, fmt.Sprint(path, " sequence ", i), reason, api.Match)
			if wrong := liveness.Turns[i%3].Action; i%5 == 0 && (wrong != turns[0].Action || wrong != turns[1].Action) {
				reason, _ = answer(t, fixture.NewActor(clip, cuts), owner, turns, func(api.Action) api.Action { return wrong })
				fixture.Equal(t, fmt.Sprint(path, " sequence ", i, " answered by ", wrong), reason, api.NotLive)
			}
			return took
		})
		slices.Sort(times)
		t.Logf("%s: the footage ran for %v at the median, and at most %v", path, times[len(times)/2], times[len(times)-1])
	}
}

func TestAReplayedRecordingFitsOneSequenceAtMost(t *testing.T) {
	owner := enrolled(fixture.Data(t, "eval/vidtimit/fadg0/sa1.mp4"))
	for name := range fixture.HeadTurns {
		clip := frames(fixture.Data(t, name))
		reasons := parallel.Map(everySequence(), func(_ int, turns [liveness.TurnsAsked]liveness.Turn) api.Reason {
			return fixture.Must(newLab().Attempt(&player{refill: clip}, owner, liveness.NewChallenge(turns), func(api.Prompt) {})).Reason
		})
		passed := len(slices.DeleteFunc(reasons, func(r api.Reason) bool { return r == api.NotLive }))
		if t.Logf("%s passes %d of 64", name, passed); passed > 1 {
			t.Fail()
		}
	}
}
