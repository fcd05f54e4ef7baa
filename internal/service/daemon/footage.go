package daemon

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
)

// A Call is who asks, and what came with the request.
type Call struct {
	By string
	// Root is true for root and the daemon's own user.
	Root bool
	// Service is the PAM service, if that asks.
	Service string
	// Door is the door that asks, if one does.
	Door *config.Door
	// Admits, if set, has the last word on somebody who has matched and is alive.
	Admits func(*enroll.Profile) bool
	// Uploads, if there are any, stand in for the camera.
	Uploads []Upload
	Prompt  func(api.Prompt)
}

// unasked reports whether a door has begun an attempt by itself.
func (c Call) unasked(request api.AttemptRequest) bool { return c.Door != nil && request.Name == "" }

// An Upload is a file from the caller.
type Upload struct{ Name, Path string }

// footage is where one call's frames come from, and where its prompts go.
type footage struct {
	Call
	daemon *Daemon
	camera *camera // nil for uploads
	said   api.Prompt
}

func (d *Daemon) footage(s *snapshot, call Call, cameraName string) (*footage, error) {
	f := &footage{Call: call, daemon: d}
	if len(call.Uploads) > 0 {
		return f, nil
	}
	var err error
	f.camera, err = d.cameraCalled(s, cameraName)
	return f, err
}

// A cameraFault is the camera's doing, not the caller's.
type cameraFault struct{ error }

func (c cameraFault) unavailable() *api.Error {
	return &api.Error{Message: c.Error(), Status: http.StatusServiceUnavailable}
}

// watch passes on at most limit of the camera, or of each upload. The limit may grow meanwhile.
func (f *footage) watch(ctx context.Context, limit func() time.Duration, observe func(capture.Observation) (more bool)) error {
	if len(f.Uploads) > 0 {
		return f.watchUploads(ctx, limit, observe)
	}
	defer f.daemon.occupy(f.camera.settings.Name)()
	limited, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	began, deadline := time.Now(), time.AfterFunc(limit(), func() { cancel(context.DeadlineExceeded) })
	defer deadline.Stop()
	err := f.camera.watch(limited, func(o capture.Observation) bool {
		defer func() { deadline.Reset(limit() - time.Since(began)) }()
		if f.Door != nil {
			o.MinFaceSize = f.Door.FaceSize
		}
		return observe(o)
	})
	if err != nil && ctx.Err() == nil {
		return cameraFault{fmt.Errorf("camera %s (%s): %w", f.camera.settings.Name, f.camera.settings.Shown(), err)}
	}
	return ctx.Err()
}

func (f *footage) watchUploads(ctx context.Context, limit func() time.Duration, observe func(capture.Observation) bool) error {
	select {
	case f.daemon.decoders <- struct{}{}:
		defer func() { <-f.daemon.decoders }()
	case <-ctx.Done():
		return ctx.Err()
	}
	more := true
	for _, upload := range f.Uploads {
		err := f.daemon.setup.Vision.WatchFile(upload.Path, func(o capture.Observation) bool {
			more = ctx.Err() == nil && observe(o)
			return more && o.Time.Sub(time.Time{}) < limit()
		})
		if err != nil {
			return api.Invalid(fmt.Errorf("%q: %w", upload.Name, err))
		}
		if !more {
			break
		}
	}
	return ctx.Err()
}

// prompt passes on what is new, if there is somebody at a camera to hear it.
func (f *footage) prompt(p api.Prompt) {
	if f.camera == nil || p == f.said {
		return
	}
	if p.Text != f.said.Text {
		f.publish(api.Event{Kind: api.Prompted, Text: p.Text, Action: p.Action})
	}
	f.said = p
	f.Prompt(p)
}

func (f *footage) publish(event api.Event) {
	if event.By, event.Service = f.By, f.Service; f.camera != nil {
		event.Camera = f.camera.settings.Name
	}
	if f.Door != nil {
		event.Door = f.Door.Name
	}
	f.daemon.Publish(event)
}
