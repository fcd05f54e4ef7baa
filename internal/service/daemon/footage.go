package daemon

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
)

// A Call is who asks, and what came with the request.
type Call struct {
	By string
	// Service and Door name the PAM service or the door that asks, for the events.
	Service, Door string
	// Unasked marks an attempt that a face has started by turning up.
	Unasked bool
	// AtOnce has one prompt carry a whole challenge, for a caller that is slow to show them.
	AtOnce bool
	// Objection, if set, has the last word on somebody who has matched and is alive. It returns "" if there is none.
	// For nil it returns what holds against everybody.
	Objection func(*enroll.Entry) api.Reason
	// Faces, if there are any, are the only ones of the claimed person that count.
	Faces []enroll.Digest
	// Uploads, if there are any, stand in for the camera.
	Uploads []Upload
	// Budget, if set, bounds the decoding of Uploads.
	Budget Budget
	// Prompt may be nil.
	Prompt func(api.Prompt)
}

func (c Call) objection(person *enroll.Entry) api.Reason {
	if c.Objection == nil {
		return ""
	}
	return c.Objection(person)
}

// An Upload is a file from the caller.
type Upload struct{ Name, Path string }

// A Budget bounds the memory that uploads take.
type Budget interface {
	// Decode runs work once there is room for that many bytes. It fails only if there is none in time.
	Decode(ctx context.Context, bytes int64, work func()) error
}

type noBudget struct{}

func (noBudget) Decode(_ context.Context, _ int64, work func()) error {
	work()
	return nil
}

// footage is where one call's frames come from, and where its prompts go.
type footage struct {
	Call
	daemon *Daemon
	camera config.Camera // zero for uploads
	said   api.Prompt
}

func (d *Daemon) footage(c config.Config, call Call, cameraName string) (f *footage, err error) {
	if f = (&footage{Call: call, daemon: d}); f.atCamera() {
		f.camera, err = c.Camera(cameraName)
	}
	return f, err
}

func (f *footage) atCamera() bool { return len(f.Uploads) == 0 }

// watch passes on at most limit of the camera, or of each upload. The limit may grow meanwhile.
func (f *footage) watch(ctx context.Context, limit func() time.Duration, observe func(capture.Observation) (more bool)) error {
	if !f.atCamera() {
		return f.watchUploads(ctx, limit, observe)
	}
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	began, deadline := time.Now(), time.AfterFunc(limit(), func() { cancel(context.DeadlineExceeded) })
	defer deadline.Stop()
	err := f.daemon.setup.Cameras.Watch(limited, f.camera, func(o capture.Observation) bool {
		defer func() { deadline.Reset(limit() - time.Since(began)) }()
		return observe(o)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (f *footage) watchUploads(ctx context.Context, limit func() time.Duration, observe func(capture.Observation) bool) error {
	more := true
	for _, upload := range f.Uploads {
		err := f.watchUpload(ctx, upload, func(o capture.Observation) bool {
			more = ctx.Err() == nil && observe(o)
			return more && o.Time.Sub(time.Time{}) < limit()
		})
		if err != nil {
			return err
		}
		if !more {
			break
		}
	}
	return ctx.Err()
}

func (f *footage) watchUpload(ctx context.Context, upload Upload, observe func(capture.Observation) bool) error {
	var (
		vision = f.daemon.setup.Vision
		budget = cmp.Or[Budget](f.Budget, noBudget{})
		bytes  int64
		flaw   error
	)
	// Measuring takes a turn too: FFmpeg may decode a frame for it, and opens no camera meanwhile.
	err := budget.Decode(ctx, 0, func() { bytes, flaw = vision.Memory(upload.Path) })
	if err == nil && flaw == nil {
		err = budget.Decode(ctx, bytes, func() { flaw = vision.WatchFile(upload.Path, observe) })
	}
	if flaw != nil {
		return api.Invalid(fmt.Errorf("%q: %w", upload.Name, flaw))
	}
	return err
}

// prompt passes on what is new, if there is somebody at a camera to hear it.
func (f *footage) prompt(p api.Prompt) {
	if !f.atCamera() || p == f.said {
		return
	}
	if p.Text != f.said.Text {
		f.publish(api.Event{Kind: api.Prompted, Text: p.Text, Action: p.Action})
	}
	if f.said = p; f.Prompt != nil {
		f.Prompt(p)
	}
}

func (f *footage) publish(event api.Event) {
	event.By, event.Service, event.Door, event.Camera = f.By, f.Service, f.Door, f.camera.Name
	f.daemon.setup.Events.Publish(event)
}

// Occupied reports whether an attempt or an enrolment is under way at a camera.
func (d *Daemon) Occupied(cameraName string) bool { return d.usersOf(cameraName).Load() > 0 }

func (d *Daemon) usersOf(cameraName string) *atomic.Int64 {
	users, _ := d.users.LoadOrStore(cameraName, new(atomic.Int64))
	return users.(*atomic.Int64)
}

func (f *footage) occupy() (leave func()) {
	users := f.daemon.usersOf(f.camera.Name)
	users.Add(1)
	return func() { users.Add(-1) }
}
