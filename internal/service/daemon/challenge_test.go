package daemon_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
	"mien/realtime/liveness"
)

// The clock is fake and stands still during work, so no frame is dropped on a slow machine.
func TestRealTurnsPassTheDefaultChallengeAndAWrongOneFails(t *testing.T) {
	enrolment, models := fixture.Data(t, "eval/vidtimit/fadg0/sa1.mp4"), fixture.Must(face.Load(fixture.Models(), nil))
	vision := capture.NewVision(models.NewTracker, camera.OpenFile)
	var actor *fixture.Actor
	pool := cameras.NewPool(t.TempDir(), cameras.Drivers{Vision: vision, Open: func(config.Camera) (capture.Source, error) { return actor, nil }})
	c := config.Default()
	c.Cameras = []config.Camera{{Name: "front", Source: "rtsp://actor"}}
	d := open(t, &daemon.Setup{Cameras: pool, Vision: vision, Recogniser: models.Recogniser, Liveness: liveness.New}, c)
	samples, _, err := d.Collect(t.Context(), daemon.Call{Uploads: []daemon.Upload{{Path: enrolment}}}, "")
	fixture.Must(d.Gallery.Enroll(enroll.Enrolment{Name: "owner", Samples: fixture.Must(samples, err)}, d.Background().Model))

	synctest.Test(t, func(t *testing.T) {
		for path, cuts := range fixture.HeadTurns {
			clip := fixture.Frames(fixture.Must(camera.OpenFile(fixture.Data(t, path))))
			answer := func(reply func(asked api.Action) api.Action) api.Reason {
				defer time.Sleep(time.Minute) // for the camera to close
				actor = fixture.NewActor(clip, cuts)
				call := daemon.Call{Prompt: func(p api.Prompt) { actor.Perform(reply(p.Action)) }}
				return fixture.Must(d.Attempt(t.Context(), call, api.AttemptRequest{Name: "owner"})).Reason
			}
			for range 4 {
				fixture.Equal(t, path, answer(func(asked api.Action) api.Action { return asked }), api.Match)
			}
			opposites := []api.Action{api.TurnLeft, api.LookUp, api.LookAhead, api.LookDown, api.TurnRight}
			wrongly := answer(func(asked api.Action) api.Action { return opposites[len(opposites)-1-slices.Index(opposites, asked)] })
			fixture.Equal(t, path+", the wrong way", wrongly, api.NotLive)
		}
	})
}
