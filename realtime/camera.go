package realtime

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"mien/capture"
)

const (
	// A camera has this long for its first frame, and then for each next one.
	firstFrameWithin = 4 * time.Second
	nextFrameWithin  = 1500 * time.Millisecond
	// lastFrameWithin is how long before a deadline the camera must still have worked.
	lastFrameWithin = 500 * time.Millisecond
	healthEvery     = 100 * time.Millisecond
	// frozenAfter is how long a source may repeat one frame before it is
	// reopened. A compressed, empty scene does so for a few seconds.
	frozenAfter = 15 * time.Second
	// hangsAfter is longer than any read blocks.
	hangsAfter = time.Minute
)

// What can be wrong with a camera that is open.
var (
	ErrStalled = errors.New("it delivers no frames")
	ErrFrozen  = errors.New("it repeats one frame")
)

// A Camera shares one source and one tracker among all who watch it. The
// source is open only while somebody does. The newest frame always wins, and
// nothing queues.
//
//	idle --first watcher--> reading --last watcher leaves, or a fault--> closing --> idle
//
// A read cannot be cancelled, so watchers give up on their own, and one reader
// at most is ever stuck.
type Camera struct {
	// Noisy marks a source that comes straight from a sensor, so that no two
	// frames are alike. It is set before the first Watch.
	Noisy bool
	// Frames counts those that have been looked at.
	Frames atomic.Int64

	open    func() (capture.Source, error)
	vision  *capture.Vision
	arrived atomic.Pointer[time.Time] // when the last frame did

	mu       sync.Mutex
	watchers map[*watcher]bool
	running  bool
	advanced time.Time // when the reader last did
	fault    error
}

type watcher struct {
	since  time.Time
	newest chan capture.Observation // holds one, and is never closed
	failed chan error               // likewise
	// The times of the last frame, and of the last that did not look frozen. Only Watch uses them.
	seen, changed time.Time
	awake         atomic.Pointer[time.Time] // when Watch last was
}

// NewCamera returns an idle camera.
func NewCamera(open func() (capture.Source, error), vision *capture.Vision) *Camera {
	return &Camera{open: open, vision: vision, watchers: map[*watcher]bool{}}
}

// Watch passes what is seen from now on to observe, until that returns false,
// the context ends or the camera fails. A deadline is an error only if the
// camera had stalled or frozen by then.
func (c *Camera) Watch(ctx context.Context, observe func(capture.Observation) (more bool)) error {
	w := c.join()
	defer c.leave(w)
	health := time.NewTicker(healthEvery)
	defer health.Stop()
	for {
		w.awake.Store(new(time.Now()))
		select {
		case o := <-w.newest:
			if w.seen = o.Time; w.changed.IsZero() || !c.looksFrozen(o) {
				w.changed = o.Time
			}
			if !observe(o) {
				return nil
			}
		case err := <-w.failed:
			return err
		case <-health.C:
			if err := c.check(w, firstFrameWithin, nextFrameWithin); err != nil {
				return err
			}
		case <-ctx.Done():
			if !errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
				return ctx.Err()
			}
			if w.seen.IsZero() {
				return c.note(ErrStalled)
			}
			return c.check(w, lastFrameWithin, lastFrameWithin)
		}
	}
}

// looksFrozen reports whether a frame repeats where a working camera's would
// not. A black picture may, and so may a compressed one without a face.
func (c *Camera) looksFrozen(o capture.Observation) bool {
	return o.Repeat && (o.Face != nil || c.Noisy && o.Flaw() != capture.TooDark)
}

// check goes by when frames arrive, so that a slow machine is not taken for a stalled camera.
func (c *Camera) check(w *watcher, first, next time.Duration) error {
	due := w.since.Add(first)
	if arrived := c.arrived.Load(); arrived != nil && arrived.After(w.since) {
		due = arrived.Add(next)
	}
	switch {
	case !time.Now().Before(due):
		return c.note(ErrStalled)
	case w.seen.Sub(w.changed) >= next:
		return c.note(ErrFrozen)
	}
	return nil
}

// Health reports whether the source is open, and its last fault since a frame arrived.
func (c *Camera) Health() (open bool, fault error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.running, c.fault
}

// Hangs reports whether the reader or a watcher has been at one step for too long.
func (c *Camera) Hangs() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for w := range c.watchers {
		if awake := w.awake.Load(); awake != nil && time.Since(*awake) > hangsAfter {
			return true
		}
	}
	return c.running && time.Since(c.advanced) > hangsAfter
}

func (c *Camera) note(fault error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fault = fault
	return fault
}

func (c *Camera) join() *watcher {
	w := &watcher{since: time.Now(), newest: make(chan capture.Observation, 1), failed: make(chan error, 1)}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchers[w] = true
	if !c.running {
		c.running, c.advanced = true, w.since
		go c.run()
	}
	return w
}

func (c *Camera) leave(w *watcher) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.watchers, w)
}

func (c *Camera) run() {
	for again := true; again; {
		began := time.Now()
		again = c.ended(began, c.stream())
	}
}

// ended passes a fault on to those who were watching when the source was
// opened. Anyone who came later gets a fresh try.
func (c *Camera) ended(began time.Time, fault error) (again bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if fault != nil {
		c.fault = fault
		for w := range c.watchers {
			if !w.since.After(began) {
				w.failed <- fault
				delete(c.watchers, w)
			}
		}
	}
	c.running, c.advanced = len(c.watchers) > 0, time.Now()
	return c.running
}

func (c *Camera) stream() error {
	source, err := c.open()
	if err != nil {
		return err
	}
	latest := capture.Latest(capture.Then(source, func(*capture.Frame) { c.arrived.Store(new(time.Now())) }))
	defer latest.Close()
	changed, frozen := time.Now(), false
	err = c.vision.Watch(latest, func(o capture.Observation) bool {
		if !o.Repeat {
			changed = o.Time
		}
		c.Frames.Add(1)
		frozen = o.Time.Sub(changed) > frozenAfter
		return !frozen && c.publish(o)
	})
	if frozen {
		return ErrFrozen
	}
	return err
}

func (c *Camera) publish(o capture.Observation) (watched bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.advanced = time.Now(); !o.Repeat {
		c.fault = nil
	}
	for w := range c.watchers {
		if o.Time.Before(w.since) {
			continue
		}
		select {
		case <-w.newest:
		default:
		}
		w.newest <- o
	}
	return len(c.watchers) > 0
}
