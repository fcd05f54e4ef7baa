package lab_test

import (
	"fmt"
	"image"
	"slices"
	"sync"
	"testing"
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
	models := fixture.Must(face.Load(fixture.Models()))
	return &lab.Lab{
		Vision:   capture.NewVision(models.NewTracker, camera.OpenFile),
		Models:   enroll.Models{Embedder: models.Embedder, Background: background.Default()},
		Progress: func(string, int) func() { return func() {} },
	}
})

func enrolled(path string) *enroll.Profile {
	var collector enroll.Collector
	fixture.Check(newLab().Vision.WatchFile(path, func(o capture.Observation) bool { collector.Observe(o); return true }))
	profile, _, err := newLab().Enrol("owner", &collector)
	return fixture.Must(profile, err)
}

func frames(path string) (all []image.RGBA) {
	source := fixture.Must(camera.OpenFile(path))
	defer source.Close()
	for frame := new(capture.Frame); source.Read(frame) == nil; frame = new(capture.Frame) {
		all = append(all, frame.Image)
	}
	return all
}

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

func (p *player) elapsed() time.Duration { return time.Duration(p.played) * 40 * time.Millisecond }

func (*player) Close() error { return nil }

func thereAndBack(frames []image.RGBA) []image.RGBA {
	back := slices.Clone(frames[:len(frames)-1])
	slices.Reverse(back)
	return slices.Concat(frames, back[:len(back)-1])
}

// An actor has the frames of one head clip at which she rests before each turn, and is well into it.
type actor struct {
	clip  string
	turns map[api.Action][2]int
}

var actors = []actor{
	{"head.mp4", map[api.Action][2]int{api.TurnRight: {28, 44}, api.TurnLeft: {116, 131}, api.LookUp: {191, 206}, api.LookDown: {272, 298}}},
	{"head2.mp4", map[api.Action][2]int{api.TurnRight: {9, 28}, api.TurnLeft: {122, 142}, api.LookUp: {212, 235}, api.LookDown: {312, 332}}},
	{"head3.mp4", map[api.Action][2]int{api.TurnRight: {8, 48}, api.TurnLeft: {222, 258}, api.LookUp: {418, 452}, api.LookDown: {606, 640}}},
}

// answer plays the turn that reply gives for each prompt, after a moment to react.
func (a actor) answer(t *testing.T, clip []image.RGBA, owner *enroll.Profile, turns [liveness.TurnsAsked]liveness.Turn, reply func(asked api.Action) api.Action) (api.Reason, time.Duration) {
	t.Helper()
	rest := a.turns[api.TurnLeft][0]
	p := &player{refill: thereAndBack(clip[rest-3 : rest+1])}
	outcome := fixture.Must(newLab().Attempt(p, owner, liveness.NewChallenge(turns), func(prompt api.Prompt) {
		if cut, isTurn := a.turns[reply(prompt.Action)]; isTurn {
			p.refill = thereAndBack(clip[cut[0]-3 : cut[0]+1])
			p.queue = slices.Concat(p.refill, thereAndBack(clip[cut[0]-2:cut[1]]))
		}
	}))
	return outcome.Reason, p.elapsed()
}

func everySequence() (all [][liveness.TurnsAsked]liveness.Turn) {
	for i := range 64 {
		all = append(all, [...]liveness.Turn{liveness.Turns[i%4], liveness.Turns[i/4%4], liveness.Turns[i/16]})
	}
	return all
}

func TestTheRightTurnsPassAndAWrongOneFails(t *testing.T) {
	owner := enrolled(fixture.Data(t, "eval/vidtimit/fadg0/sa1.mp4"))
	for _, a := range actors {
		clip := frames(fixture.Data(t, "eval/vidtimit/fadg0/"+a.clip))
		times := parallel.Map(everySequence(), func(i int, turns [liveness.TurnsAsked]liveness.Turn) time.Duration {
			reason, took := a.answer(t, clip, owner, turns, func(asked api.Action) api.Action { return asked })
			fixture.Equal(t, fmt.Sprint(a.clip, " sequence ", i), reason, api.Match)
			if wrong := liveness.Turns[i%3].Action; i%5 == 0 && (wrong != turns[0].Action || wrong != turns[1].Action) {
				reason, _ = a.answer(t, clip, owner, turns, func(api.Action) api.Action { return wrong })
				fixture.Equal(t, fmt.Sprint(a.clip, " sequence ", i, " answered by ", wrong), reason, api.NotLive)
			}
			return took
		})
		slices.Sort(times)
		t.Logf("%s: the footage ran for %v at the median, and at most %v", a.clip, times[len(times)/2], times[len(times)-1])
	}
}

func TestAReplayedRecordingFitsOneSequenceAtMost(t *testing.T) {
	owner := enrolled(fixture.Data(t, "eval/vidtimit/fadg0/sa1.mp4"))
	for _, name := range []string{"head.mp4", "head2.mp4", "head3.mp4"} {
		clip := frames(fixture.Data(t, "eval/vidtimit/fadg0/"+name))
		reasons := parallel.Map(everySequence(), func(_ int, turns [liveness.TurnsAsked]liveness.Turn) api.Reason {
			return fixture.Must(newLab().Attempt(&player{refill: clip}, owner, liveness.NewChallenge(turns), func(api.Prompt) {})).Reason
		})
		passed := len(slices.DeleteFunc(reasons, func(r api.Reason) bool { return r == api.NotLive }))
		if t.Logf("%s passes %d of 64", name, passed); passed > 1 {
			t.Fail()
		}
	}
}
