// Package cameras gives each device and stream one reader, however many names and callers it has.
package cameras

import (
	"context"
	"fmt"
	"sync"

	"mien/api"
	"mien/capture"
	"mien/capture/v4l2"
	"mien/config"
)

// Drivers are the parts that need OpenCV.
type Drivers struct {
	Vision     *capture.Vision
	Open       func(config.Camera) (capture.Source, error)
	EncodeJPEG func(*capture.Frame) ([]byte, error)
}

// A Pool is safe for concurrent use.
type Pool struct {
	Drivers
	pins *v4l2.Pins
	// readers holds the one reader of each device, by identity, and of each other source.
	readers sync.Map
}

// NewPool keeps in the state folder which device each source means.
func NewPool(stateDir string, drivers Drivers) *Pool {
	return &Pool{Drivers: drivers, pins: v4l2.NewPins(stateDir)}
}

// A Fault is the camera's doing, not the caller's.
type Fault struct {
	Camera config.Camera
	Cause  error
}

func (f Fault) Error() string {
	return fmt.Sprintf("camera %s (%s): %v", f.Camera.Name, f.Camera.Shown(), f.Cause)
}

// A camera is an entry of the config, as one call finds it.
type camera struct {
	// settings.Source is a device's present path, whichever way the config names it.
	settings config.Camera
	node     v4l2.Node // zero unless it is a V4L2 device
	// Either of these is set.
	reader *reader
	fault  error
}

func (p *Pool) find(settings config.Camera, locate func(source string) (v4l2.Node, error)) *camera {
	c := &camera{settings: settings}
	if settings.IsLocal() {
		if c.node, c.fault = locate(settings.Source); c.fault != nil {
			return c
		}
	}
	// A connection that was checked against one pin never serves a call that has another.
	var key any = [2]string{settings.Source, settings.Pin.Digits()}
	if c.node.Path != "" {
		key, c.settings.Source = c.node.Identity, c.node.Path
	}
	shared, _ := p.readers.LoadOrStore(key, p.newReader(c.node))
	c.reader = shared.(*reader)
	return c
}

// Source is the same for all names of one camera.
func (p *Pool) Source(settings config.Camera) string {
	return p.find(settings, p.pins.Use).settings.Source
}

// Watch is realtime.Camera.Watch for a camera of the config. What goes wrong with it is a Fault.
func (p *Pool) Watch(ctx context.Context, settings config.Camera, observe func(capture.Observation) (more bool)) error {
	c := p.find(settings, p.pins.Use)
	if err := c.watch(ctx, observe); err != nil {
		return Fault{c.settings, err}
	}
	return nil
}

// Inspect is Watch for the doctor, who is also shown each frame before it is
// rotated, and told which device it came from.
func (p *Pool) Inspect(ctx context.Context, settings config.Camera, show func(*capture.Frame), observe func(capture.Observation) (more bool)) (v4l2.Node, error) {
	c := p.find(settings, p.pins.Use)
	if c.fault == nil {
		c.reader.taps.Store(&show, nil)
		defer c.reader.taps.Delete(&show)
	}
	return c.node, c.watch(ctx, observe)
}

func (c *camera) watch(ctx context.Context, observe func(capture.Observation) (more bool)) error {
	if c.fault != nil {
		return c.fault
	}
	c.reader.settings.Store(&c.settings)
	return c.reader.Watch(ctx, observe)
}

// Status describes a camera without opening it.
func (p *Pool) Status(settings config.Camera) api.CameraStatus {
	c := p.find(settings, p.pins.Peek)
	status := api.CameraStatus{Name: settings.Name, Source: settings.Shown(), Rotate: settings.Rotate}
	if c.node.Path != "" {
		status.Device = c.node.String()
	}
	if c.fault == nil {
		status.Frames = c.reader.Frames.Load()
		status.Open, c.fault = c.reader.Health()
	}
	if c.fault != nil {
		status.Fault = c.fault.Error()
	}
	return status
}

// Hangs reports whether the work on any camera's frames does.
func (p *Pool) Hangs() bool {
	for _, r := range p.readers.Range {
		if r.(*reader).Hangs() {
			return true
		}
	}
	return false
}
