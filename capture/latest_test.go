package capture_test

import (
	"io"
	"testing"
	"testing/synctest"
	"time"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func nextFrame(source capture.Source) int {
	var frame capture.Frame
	fixture.Check(source.Read(&frame))
	return frame.Image.Rect.Dx()
}

func TestLatestSkipsOldFramesAndRepeatsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := new(fixture.Source)
		latest := capture.Latest(source)
		time.Sleep(10*fixture.FrameInterval + time.Millisecond)
		fixture.Equal(t, "frames", []int{nextFrame(latest), nextFrame(latest)}, []int{10, 11})
		fixture.Check(latest.Close())
		fixture.Equal(t, "closings", source.Closed.Load(), 1)
	})
}

func TestLatestDeliversTheLastFrameBeforeTheFault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		latest := capture.Latest(&fixture.Source{Before: fixture.FailAt(4, io.ErrUnexpectedEOF)})
		defer latest.Close()
		time.Sleep(time.Second)
		fixture.Equal(t, "frame", nextFrame(latest), 3)
		fixture.Equal(t, "fault", latest.Read(new(capture.Frame)), io.ErrUnexpectedEOF)
	})
}
