package daemon

import (
	"context"
	"time"

	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/realtime"
	"mien/realtime/liveness"
)

// Collected are the faces for an enrolment.
type Collected struct {
	Samples []enroll.Sample
	// Weakness is that of uploads, and empty if they have none.
	Weakness string
	// Camera is zero for uploads.
	Camera  config.Camera
	texture liveness.Texture
}

// Collect gathers faces. At a camera they must be alive.
func (d *Daemon) Collect(ctx context.Context, call Call, cameraName string) (c Collected, err error) {
	f, err := d.footage(d.setup.Settings.Config(), call, cameraName)
	if err != nil {
		return c, err
	}
	if !f.atCamera() {
		var collector enroll.Collector
		if err = f.watch(ctx, func() time.Duration { return enroll.FileLimit }, func(o capture.Observation) bool { collector.Observe(o); return true }); err == nil {
			c.Samples, err = collector.Samples(d.setup.Recogniser)
			c.Weakness = collector.Weakness()
		}
		return c, err
	}
	defer f.occupy()()
	enrolment := realtime.Enrolment{Liveness: d.setup.Liveness.ForEnrolment, Prompt: f.prompt}
	if c.Camera, err = f.camera, f.watch(ctx, func() time.Duration { return enroll.CameraLimit }, enrolment.Observe); err == nil {
		c.Samples, c.texture, err = enrolment.Samples(d.setup.Recogniser)
	}
	return c, err
}

// Enrolled tells the daemon whose record collected faces have gone into.
func (d *Daemon) Enrolled(c Collected, person *enroll.Entry) {
	d.learnTexture(c.Camera, person, c.texture, true)
}

func (d *Daemon) learnTexture(camera config.Camera, person *enroll.Entry, texture liveness.Texture, enrolled bool) {
	d.setup.Events.SetFault("textures", d.textures.learn(camera, person.ID, texture, enrolled))
}
