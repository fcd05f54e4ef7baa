package cameras

import (
	"context"
	"errors"
	"time"

	"mien/capture"
	"mien/config"
)

// ErrNoPicture names no cause, since a screen in public may show it.
var ErrNoPicture = errors.New("the camera is not running")

// Picture returns a camera's next frame as a JPEG. It never opens the camera.
func (p *Pool) Picture(ctx context.Context, settings config.Camera) ([]byte, error) {
	c := p.find(settings, p.pins.Use)
	if c.fault != nil {
		return nil, ErrNoPicture
	}
	copied := make(chan *capture.Frame, 1)
	select {
	case c.reader.viewers <- copied:
		return p.EncodeJPEG(<-copied)
	case <-time.After(time.Second):
		return nil, ErrNoPicture
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
