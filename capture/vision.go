package capture

import (
	"errors"
	"io"
)

// Vision lends out trackers, which are slow to make, and runs them over files.
// It is safe for concurrent use.
type Vision struct {
	newTracker func() (Tracker, error)
	openFile   func(path string) (Source, error)
	idle       chan Tracker
}

// NewVision combines the parts that need OpenCV.
func NewVision(newTracker func() (Tracker, error), openFile func(path string) (Source, error)) *Vision {
	const maxIdle = 4
	return &Vision{newTracker, openFile, make(chan Tracker, maxIdle)}
}

// WithTracker lends work a tracker.
func (v *Vision) WithTracker(work func(Tracker) error) (err error) {
	var tracker Tracker
	select {
	case tracker = <-v.idle:
		tracker.Reset()
	default:
		if tracker, err = v.newTracker(); err != nil {
			return err
		}
	}
	err = work(tracker)
	select {
	case v.idle <- tracker:
		return err
	default:
		return errors.Join(err, tracker.Close())
	}
}

// WatchFile is Watch for a picture or a video.
func (v *Vision) WatchFile(path string, observe func(Observation) (more bool)) error {
	source, err := v.openFile(path)
	if err != nil {
		return err
	}
	return errors.Join(v.Watch(source, observe), source.Close())
}

// MaxPictureMemory is the most that reading one picture may take, in bytes.
const MaxPictureMemory = 224 << 20

// A File is a Source that knows what it costs before it is read.
type File interface {
	Source
	// Memory is how many bytes reading it takes at the peak.
	Memory() int64
}

// Memory returns how many bytes WatchFile would take, or why it would refuse the file.
func (v *Vision) Memory(path string) (bytes int64, err error) {
	source, err := v.openFile(path)
	if err != nil {
		return 0, err
	}
	if file, ok := source.(File); ok {
		bytes = file.Memory()
	}
	return bytes, source.Close()
}

// Open opens a picture or a video.
func (v *Vision) Open(path string) (Source, error) { return v.openFile(path) }

// FirstFrame reads a picture, or the start of a video.
func (v *Vision) FirstFrame(path string) (*Frame, error) {
	source, err := v.openFile(path)
	if err != nil {
		return nil, err
	}
	frame := new(Frame)
	return frame, errors.Join(source.Read(frame), source.Close())
}

// Watch passes what is seen in each of a source's frames to observe, until
// that returns false or the source ends.
func (v *Vision) Watch(source Source, observe func(Observation) (more bool)) error {
	return v.WithTracker(func(tracker Tracker) error {
		var frame Frame
		for {
			if err := source.Read(&frame); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			if !observe(tracker.Observe(&frame)) {
				return nil
			}
		}
	})
}
