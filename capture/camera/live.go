package camera

import (
	"errors"
	"time"

	"mien/capture"
)

const (
	// maxAge is how long a frame may have waited in buffers.
	maxAge = 400 * time.Millisecond
	// maxSilence is how long a source may bring no fresh frame. Then a new start is safer than its backlog.
	maxSilence = 2 * time.Second
	// maxFailures in a row are put down to damaged frames, with which cheap cameras start.
	maxFailures = 8
)

var errStopped = errors.New("it stopped delivering frames")

// A feed is a device or a stream, whose frames may have waited in buffers.
type feed interface {
	read(*capture.Frame) bool
	stamp() time.Duration
	SetAspect(ratio float64)
	Close() error
}

// live passes on a feed's fresh frames, dated to when they were taken.
type live struct {
	feed
	// The last frame's stamp, and when it was taken by our clock.
	lastStamp time.Duration
	lastTaken time.Time
}

func (l *live) Read(frame *capture.Frame) error {
	for began, failures := time.Now(), 0; ; {
		ok := l.read(frame)
		if !ok {
			failures++
		}
		// A first frame may take longer: a stream's waits for a key frame.
		if overdue := time.Since(began) > maxSilence && (!ok || !l.lastTaken.IsZero()); overdue || failures > maxFailures {
			return errStopped
		}
		if ok {
			if frame.Time = l.taken(); time.Since(frame.Time) <= maxAge {
				return nil
			}
		}
	}
}

// taken goes by the frame that came soonest after its stamp: any that takes longer has waited.
func (l *live) taken() time.Time {
	const drift = 50 // the source's clock may be slow by one part in this
	stamp, taken := l.stamp(), time.Now()
	if step := stamp - l.lastStamp; step > 0 && !l.lastTaken.IsZero() {
		if due := l.lastTaken.Add(step + step/drift); due.Before(taken) {
			taken = due
		}
	}
	l.lastStamp, l.lastTaken = stamp, taken
	return taken
}
