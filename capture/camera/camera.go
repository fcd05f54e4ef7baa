// Package camera reads frames from V4L2 devices, RTSP streams, videos and
// pictures, through OpenCV.
package camera

import (
	"errors"
	"io"
	"os"
	"time"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/config"
)

// Open opens a device, an RTSP URL or a video file, as a source that delivers
// frames in real time and without end.
func Open(camera config.Camera) (capture.Source, error) {
	source := camera.Source
	if camera.IsStream() {
		return openLive(source, gocv.VideoCaptureFFmpeg)
	}
	info, err := os.Stat(source)
	if err != nil {
		return nil, errors.Unwrap(err) // without the path, which may be a mistyped URL with a password
	}
	if info.Mode()&os.ModeCharDevice != 0 {
		return openLive(source, gocv.VideoCaptureV4L2)
	}
	first, err := openRecording(source)
	if err != nil {
		return nil, err
	}
	return &loop{path: source, recording: first}, nil
}

type live struct{ *video }

func openLive(source string, backend gocv.VideoCaptureAPI) (capture.Source, error) {
	v, err := openVideo(source, backend)
	if err != nil {
		return nil, err
	}
	return live{v}, nil
}

func (l live) Read(frame *capture.Frame) error {
	if !l.read(frame) {
		return errors.New("stopped delivering frames")
	}
	frame.Time = time.Now()
	return nil
}

// A loop plays a recording again and again, at its own rate.
type loop struct {
	path string
	*recording
	due time.Time
}

func (l *loop) Read(frame *capture.Frame) error {
	err := l.recording.Read(frame)
	if errors.Is(err, io.EOF) {
		err = l.restart(frame)
	}
	if err != nil {
		return err
	}
	if time.Since(l.due) > l.interval {
		l.due = time.Now() // fallen behind: a camera does not catch up in a burst
	}
	time.Sleep(time.Until(l.due))
	l.due = l.due.Add(l.interval)
	frame.Time = time.Now()
	return nil
}

func (l *loop) restart(frame *capture.Frame) error {
	again, err := openRecording(l.path)
	if err != nil {
		return err
	}
	_ = l.Close()
	l.recording = again
	return again.Read(frame)
}
