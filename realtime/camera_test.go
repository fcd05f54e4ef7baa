package realtime

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errUnplugged = errors.New("unplugged")

// A rig is a camera on a fake source, and its tracker, which gives each frame's number as its brightness.
type rig struct {
	*Camera
	source    fixture.Source
	opened    atomic.Int64
	openFault error
	frozen    bool
	// see, if set, changes what the tracker saw in a frame.
	see func(frame int, o *capture.Observation)
}

func (r *rig) Observe(frame *capture.Frame) capture.Observation {
	o := capture.Observation{Time: frame.Time, Brightness: float64(frame.Image.Rect.Dx()), Repeat: r.frozen, Face: new(capture.Face)}
	if r.see != nil {
		r.see(frame.Image.Rect.Dx(), &o)
	}
	return o
}
func (*rig) Reset()       {}
func (*rig) Close() error { return nil }

// withRig runs a test on a fake clock, and then requires the source to be closed.
func withRig(t *testing.T, test func(*testing.T, *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := new(rig)
		open := func() (capture.Source, error) {
			if r.openFault != nil {
				return nil, r.openFault
			}
			r.opened.Add(1)
			return &r.source, nil
		}
		r.Camera = NewCamera(open, capture.NewVision(func() (capture.Tracker, error) { return r, nil }, nil))
		test(t, r)
		time.Sleep(time.Hour)
		isOpen, _ := r.Health()
		fixture.Equal(t, "open when idle", isOpen, false)
		fixture.Equal(t, "closings", r.source.Closed.Load(), r.opened.Load())
	})
}

// take watches some frames, pausing after each, and returns their numbers.
func (r *rig) take(ctx context.Context, count int, pause time.Duration) (frames []int, err error) {
	err = r.Watch(ctx, func(o capture.Observation) bool {
		frames = append(frames, int(o.Brightness))
		time.Sleep(pause)
		return len(frames) < count
	})
	return frames, err
}

func TestCameraHasOneReaderAndTheNewestFrameWins(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		var watchers sync.WaitGroup
		for range 20 {
			watchers.Go(func() { fixture.Equal(t, "quick watcher", fixture.Must(r.take(t.Context(), 4, 0)), []int{1, 2, 3, 4}) })
		}
		slow := fixture.Must(r.take(t.Context(), 3, 10*fixture.FrameInterval+time.Millisecond))
		watchers.Wait()
		fixture.Equal(t, "slow watcher", slow, []int{1, 11, 21})
		fixture.Equal(t, "openings", r.opened.Load(), 1)
	})
}

func TestCameraShowsNothingFromBeforeTheRequest(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		go func() { fixture.Must(r.take(t.Context(), 20, 0)) }()
		time.Sleep(5*fixture.FrameInterval + time.Millisecond)
		fixture.Equal(t, "frames", fixture.Must(r.take(t.Context(), 2, 0)), []int{6, 7})
	})
}

func TestCameraReportsFaultsAndRecovers(t *testing.T) {
	stall := func(int) error { time.Sleep(30 * time.Second); return nil }
	for name, c := range map[string]struct {
		spoil func(*rig)
		want  error
	}{
		"missing":   {func(r *rig) { r.openFault = errUnplugged }, errUnplugged},
		"unplugged": {func(r *rig) { r.source.Before = fixture.FailAt(3, errUnplugged) }, errUnplugged},
		"stalled":   {func(r *rig) { r.source.Before = stall }, ErrStalled},
		"frozen":    {func(r *rig) { r.frozen = true }, ErrFrozen},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				c.spoil(r)
				_, err := r.take(t.Context(), 1000, 0)
				_, fault := r.Health()
				fixture.Equal(t, "the watcher's and the camera's fault", []error{err, fault}, []error{c.want, c.want})

				time.Sleep(time.Hour)
				synctest.Wait()
				r.openFault, r.source.Before, r.frozen = nil, nil, false
				fixture.Must(r.take(t.Context(), 2, 0))
				_, fault = r.Health()
				fixture.Equal(t, "fault after recovery", fault, nil)
			})
		})
	}
}

func TestCameraEndsAtADeadlineWithoutFault(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*fixture.FrameInterval+time.Millisecond)
		defer cancel()
		fixture.Equal(t, "frames", fixture.Must(r.take(ctx, 1000, 0)), []int{1, 2, 3})
	})
}

func TestCameraTellsFaultsWithinTheShortestDeadline(t *testing.T) {
	const from = 5 // the first frame that is affected
	repeat := func(noisy bool, face *capture.Face, brightness float64) func(*rig) {
		return func(r *rig) {
			r.Noisy = noisy
			r.see = func(frame int, o *capture.Observation) {
				o.Repeat, o.Face, o.Brightness = frame >= from, face, brightness
			}
		}
	}
	stall := func(frame int) error {
		if frame == from {
			time.Sleep(time.Minute)
		}
		return nil
	}
	for name, c := range map[string]struct {
		spoil func(*rig)
		want  error
	}{
		"stalled":                  {func(r *rig) { r.source.Before = stall }, ErrStalled},
		"frozen on a face":         {repeat(false, new(capture.Face), 100), ErrFrozen},
		"a sensor frozen":          {repeat(true, nil, 100), ErrFrozen},
		"a sensor covered":         {repeat(true, nil, 0), nil},
		"a compressed empty scene": {repeat(false, nil, 100), nil},
		"infrared":                 {func(r *rig) { r.see = func(frame int, o *capture.Observation) { o.Repeat = frame%3 > 0 } }, nil},
		"a slow machine":           {func(r *rig) { r.see = func(int, *capture.Observation) { time.Sleep(900 * time.Millisecond) } }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(t *testing.T, r *rig) {
				c.spoil(r)
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				defer cancel()
				_, err := r.take(ctx, 1000, 0)
				fixture.Equal(t, "fault", err, c.want)
			})
		})
	}
}

func TestCameraStopsForACallerWhoHangsUp(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, err := r.take(ctx, 1000, 0)
		fixture.Equal(t, "error", err, context.Canceled)
	})
}
