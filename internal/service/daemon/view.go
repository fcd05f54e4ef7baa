package daemon

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"mien/capture"
)

// Observe passes on what a camera sees, until the context ends or the camera fails.
func (d *Daemon) Observe(ctx context.Context, cameraName string, observe func(capture.Observation)) error {
	c, err := d.cameraCalled(d.snapshot.Load(), cameraName)
	if err != nil {
		return err
	}
	return c.watch(ctx, func(o capture.Observation) bool { observe(o); return true })
}

// Occupied reports whether an attempt or an enrolment is under way at a camera.
func (d *Daemon) Occupied(cameraName string) bool {
	users, known := d.users.Load(cameraName)
	return known && users.(*atomic.Int64).Load() > 0
}

func (d *Daemon) occupy(cameraName string) (leave func()) {
	users, _ := d.users.LoadOrStore(cameraName, new(atomic.Int64))
	users.(*atomic.Int64).Add(1)
	return func() { users.(*atomic.Int64).Add(-1) }
}

// Picture returns a camera's next frame as a JPEG. It never opens the camera.
func (d *Daemon) Picture(ctx context.Context, cameraName string) ([]byte, error) {
	c, err := d.cameraCalled(d.snapshot.Load(), cameraName)
	if err != nil {
		return nil, err
	} else if c.fault != nil {
		return nil, cameraFault{errors.New("the camera is not available")}.unavailable()
	}
	copied := make(chan *capture.Frame, 1)
	select {
	case c.reader.viewers <- copied:
		return d.setup.EncodeJPEG(<-copied)
	case <-time.After(time.Second):
		return nil, cameraFault{errors.New("the camera is not running")}.unavailable()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
