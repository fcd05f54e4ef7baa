package daemon

import (
	"context"
	"time"

	"mien/api"
	"mien/capture"
	"mien/enroll"
)

// Collect gathers the faces for an enrolment. It also returns the name of the camera, if it used one.
func (d *Daemon) Collect(ctx context.Context, call Call, cameraName string) (samples []enroll.Sample, camera string, err error) {
	f, err := d.footage(d.setup.Settings.Config(), call, cameraName)
	if err != nil {
		return nil, "", err
	}
	defer f.occupy()()
	limit := enroll.FileLimit
	if f.atCamera() {
		limit = enroll.CameraLimit
	}
	var collector enroll.Collector
	err = f.watch(ctx, func() time.Duration { return limit }, func(o capture.Observation) bool {
		advice := collector.Observe(o)
		f.prompt(api.Prompt{Text: advice, Progress: collector.Progress()})
		return !f.atCamera() || collector.Progress() < 1
	})
	if err == nil {
		samples, err = collector.Samples(d.setup.Recogniser)
	}
	return samples, f.camera.Name, err
}
