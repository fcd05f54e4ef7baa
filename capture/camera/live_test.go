package camera

import (
	"testing"
	"testing/synctest"
	"time"

	"mien/capture"
	"mien/internal/dev/fixture"
)

// A buffered feed takes frames on time, and holds them back during a pause that begins after a second.
type buffered struct {
	began          time.Time
	pause, perStep time.Duration
	frames         int
	damaged        func(frame int) bool
}

func (b *buffered) taken() time.Time {
	return b.began.Add(time.Duration(b.frames) * fixture.FrameInterval)
}

func (b *buffered) read(*capture.Frame) bool {
	b.frames++
	time.Sleep(time.Until(b.taken()))
	if froze := b.began.Add(time.Second); b.taken().After(froze) {
		time.Sleep(time.Until(froze.Add(b.pause)))
	}
	return b.damaged == nil || !b.damaged(b.frames)
}

func (b *buffered) stamp() time.Duration { return time.Duration(b.frames) * b.perStep }
func (*buffered) SetAspect(float64)      {}
func (*buffered) Close() error           { return nil }

// follow reads a minute of a feed, and requires every frame to be fresh.
func follow(t *testing.T, feed buffered) (err error) {
	synctest.Test(t, func(t *testing.T) {
		feed.began = time.Now()
		source := live{feed: &feed}
		for frame := new(capture.Frame); err == nil && time.Since(feed.began) < time.Minute; {
			if err = source.Read(frame); err == nil && (time.Since(feed.taken()) > maxAge+fixture.FrameInterval || frame.Time.Sub(feed.taken()) > fixture.FrameInterval) {
				t.Fatalf("frame %d is %v old, and dated %v late", feed.frames, time.Since(feed.taken()), frame.Time.Sub(feed.taken()))
			}
		}
	})
	return err
}

func TestOldFramesAreNeverDelivered(t *testing.T) {
	const step = fixture.FrameInterval
	for name, c := range map[string]struct {
		feed buffered
		want error
	}{
		"a short pause":         {buffered{perStep: step, pause: 1500 * time.Millisecond}, nil},
		"a long pause":          {buffered{perStep: step, pause: 5 * time.Second}, errStopped},
		"a slow clock":          {buffered{perStep: step * 99 / 100}, nil},
		"no clock":              {buffered{}, nil},
		"no clock, and a pause": {buffered{pause: 5 * time.Second}, errStopped},
		"damaged first frames":  {buffered{perStep: step, damaged: func(frame int) bool { return frame < 4 }}, nil},
		"only damaged frames":   {buffered{perStep: step, damaged: func(int) bool { return true }}, errStopped},
	} {
		t.Run(name, func(t *testing.T) { fixture.Equal(t, "end", follow(t, c.feed), c.want) })
	}
}
