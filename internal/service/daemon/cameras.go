package daemon

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"mien/api"
	"mien/capture"
	"mien/capture/v4l2"
	"mien/config"
	"mien/realtime"
)

// A camera is an entry of the config, as one call finds it.
type camera struct {
	// settings.Source is a device's present path, whichever way the config names it.
	settings config.Camera
	node     v4l2.Node // zero unless it is a V4L2 device
	// Either of these is set.
	reader *reader
	fault  error
}

// A reader outlives the config, so that neither a reload nor a second name opens a device twice.
type reader struct {
	*realtime.Camera
	rotate atomic.Int64 // the latest caller's
	// tap, if set, is shown each frame before it is rotated.
	tap atomic.Pointer[func(*capture.Frame)]
	// viewers wait here for a copy of the next frame. It is never closed.
	viewers chan chan<- *capture.Frame
}

// cameraCalled takes no name to mean the first.
func (d *Daemon) cameraCalled(s *snapshot, name string) (*camera, error) {
	for _, settings := range s.config.CamerasOrAuto() {
		if name == "" || settings.Name == name {
			return d.camera(settings, d.pins.Use), nil
		}
	}
	return nil, api.Invalid(fmt.Errorf("there is no camera called %q", name))
}

func (d *Daemon) camera(settings config.Camera, locate func(source string) (v4l2.Node, error)) *camera {
	c := &camera{settings: settings}
	if !settings.IsStream() {
		if c.node, c.fault = locate(settings.Source); c.fault != nil {
			return c
		}
	}
	var key any = settings.Source
	if c.node.Path != "" {
		key, c.settings.Source = c.node.Identity, c.node.Path
	}
	shared, _ := d.readers.LoadOrStore(key, d.newReader(settings.Source, c.node))
	c.reader = shared.(*reader)
	return c
}

func (d *Daemon) newReader(source string, device v4l2.Node) *reader {
	r, isDevice := &reader{viewers: make(chan chan<- *capture.Frame)}, device.Path != ""
	r.Camera = realtime.NewCamera(func() (capture.Source, error) {
		settings := config.Camera{Source: source}
		if isDevice {
			now, err := device.Find()
			if err != nil {
				return nil, err
			}
			settings.Source = now.Path
		}
		opened, err := d.setup.OpenCamera(settings)
		if err != nil {
			return nil, err
		}
		return r.adjusted(opened), nil
	}, d.setup.Vision)
	r.Noisy = isDevice
	return r
}

func (r *reader) adjusted(source capture.Source) capture.Source {
	var rotated capture.Frame
	return capture.Then(source, func(frame *capture.Frame) {
		if tap := r.tap.Load(); tap != nil {
			(*tap)(frame)
		}
		if degrees := int(r.rotate.Load()); degrees != 0 {
			frame.Rotate(&rotated, degrees)
			*frame, rotated = rotated, *frame
		}
		select {
		case viewer := <-r.viewers:
			copied := *frame
			copied.Image.Pix = slices.Clone(frame.Image.Pix)
			viewer <- &copied
		default:
		}
	})
}

func (c *camera) watch(ctx context.Context, observe func(capture.Observation) (more bool)) error {
	if c.fault != nil {
		return c.fault
	}
	c.reader.rotate.Store(int64(c.settings.Rotate))
	return c.reader.Watch(ctx, observe)
}

func (d *Daemon) cameraStatus(settings config.Camera) api.CameraStatus {
	c := d.camera(settings, d.pins.Peek)
	status := api.CameraStatus{Name: settings.Name, Source: settings.Shown(), Rotate: settings.Rotate}
	if c.node.Path != "" {
		status.Device = c.node.String()
	}
	if c.fault == nil {
		status.Frames = c.reader.Frames.Load()
		status.Open, c.fault = c.reader.Health()
	}
	status.Fault = text(c.fault)
	return status
}
