package cameras

import (
	"slices"
	"sync"
	"sync/atomic"

	"mien/capture"
	"mien/capture/v4l2"
	"mien/config"
	"mien/realtime"
)

// A reader outlives the config, so that neither a reload nor a second name opens a device twice.
type reader struct {
	*realtime.Camera
	settings atomic.Pointer[config.Camera] // the latest caller's
	// The keys of taps point to functions, which are shown each frame before it is rotated.
	taps sync.Map
	// viewers wait here for a copy of the next frame. It is never closed.
	viewers chan chan<- *capture.Frame
}

func (p *Pool) newReader(device v4l2.Node) *reader {
	r, isDevice := &reader{viewers: make(chan chan<- *capture.Frame)}, device.Path != ""
	r.Camera = realtime.NewCamera(func() (capture.Source, error) {
		settings := *r.settings.Load()
		if isDevice {
			now, err := device.Find()
			if err != nil {
				return nil, err
			}
			settings.Source = now.Path
		}
		opened, err := p.Open(settings)
		if err != nil {
			return nil, err
		}
		return r.adjusted(opened), nil
	}, p.Vision)
	r.Noisy = isDevice
	return r
}

// shaped gives a source the configured aspect before each frame, so that a reload applies while it is open.
type shaped struct {
	capture.Source
	reader *reader
}

func (s shaped) Read(frame *capture.Frame) error {
	if source, ok := s.Source.(interface{ SetAspect(ratio float64) }); ok {
		source.SetAspect(s.reader.settings.Load().Aspect.Ratio())
	}
	return s.Source.Read(frame)
}

func (r *reader) adjusted(source capture.Source) capture.Source {
	var rotated capture.Frame
	return capture.Then(shaped{source, r}, func(frame *capture.Frame) {
		for tap := range r.taps.Range {
			(*tap.(*func(*capture.Frame)))(frame)
		}
		if degrees := r.settings.Load().Rotate; degrees != 0 {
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
