package camera

import (
	"errors"
	"io"
	"time"

	"mien/capture"
)

// A loop plays a recording again and again, at its own rate.
type loop struct {
	path string
	*recording
	due time.Time
}

func openLoop(path string) (capture.Source, error) {
	first, err := openRecording(path)
	if err != nil {
		return nil, err
	}
	return &loop{path: path, recording: first}, nil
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
	again.aspect = l.aspect
	l.recording = again
	return again.Read(frame)
}
