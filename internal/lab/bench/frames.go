package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/realtime"
)

const frameRate = 30

func (b *Bench) frames() error {
	record, err := b.record(b.Clip)
	if err != nil {
		return err
	}
	owner, err := b.Lab.Models.Profile("owner", record)
	if err != nil {
		return err
	}
	return errors.Join(b.firstMatch(owner), b.faceInView(owner), b.emptyScene(), b.allocations())
}

// attempt has no liveness, so that it ends with its match.
func (b *Bench) attempt(question realtime.Question) *realtime.Attempt {
	return realtime.NewAttempt(realtime.Terms{
		Policy: realtime.PolicyOf(config.Default(), b.Lab.Models.Recogniser), Models: b.Lab.Models,
		Question: question, Prompt: func(api.Prompt) {},
	})
}

// firstMatch plays the clip as a camera, and counts from when that delivers the first frame with a face.
func (b *Bench) firstMatch(owner *enroll.Profile) error {
	spent, err := medianOf(11, func() (float64, error) {
		var first time.Time
		attempt := b.attempt(realtime.Claim(owner))
		ctx, cancel := context.WithTimeout(context.Background(), config.Default().Timeout.Duration)
		defer cancel()
		source := realtime.NewCamera(func() (capture.Source, error) { return b.OpenCamera(config.Camera{Source: b.Clip}) }, b.Lab.Vision)
		err := source.Watch(ctx, func(o capture.Observation) bool {
			if first.IsZero() && o.Face != nil {
				first = o.Time
			}
			return attempt.Observe(o)
		})
		spent := milliseconds(time.Since(first))
		for open := true; open; open, _ = source.Health() {
			time.Sleep(5 * time.Millisecond)
		}
		if reason := attempt.Finish().Reason; err == nil && reason != api.Match {
			err = fmt.Errorf("the clip's face did not match: %s", reason)
		}
		return spent, err
	})
	if err == nil {
		b.row("From the first frame with a face to the match, at a 30 fps camera", ms(spent), "", "200 ms")
	}
	return err
}

// faceInView times the costliest looks: the owner's, with every cue, never granted. Then it times the tracking alone.
func (b *Bench) faceInView(owner *enroll.Profile) error {
	looking := func() func(capture.Observation) bool {
		return b.attempt(func(j *realtime.Judge) realtime.Match { j.Verify(owner); return realtime.NoMatch }).Observe
	}
	tracking := func() func(capture.Observation) bool { return func(capture.Observation) bool { return true } }
	return errors.Join(
		b.frameCPU("CPU for a frame while a face stays in view, through all the looks of an attempt", looking),
		b.frameCPU("The same while it is only tracked, as after a door's verdict", tracking))
}

// frameCPU includes opening and decoding the clip, as the baseline does.
func (b *Bench) frameCPU(work string, newObserver func() func(capture.Observation) (more bool)) error {
	perFrame, err := medianOf(5, func() (float64, error) {
		before, observe, frames := cpuMS(os.Getpid()), newObserver(), 0
		err := b.Lab.Vision.WatchFile(b.Clip, func(o capture.Observation) bool {
			frames++
			return observe(o)
		})
		return (cpuMS(os.Getpid()) - before) / float64(frames), err
	})
	if err != nil {
		return err
	}
	against, err := b.againstBaseline(perFrame, 1)
	b.row(work, ms(perFrame), against, "0.25x")
	return err
}

func (b *Bench) record(path string) (*enroll.Record, error) {
	var collector enroll.Collector
	if err := b.Lab.Vision.WatchFile(path, func(o capture.Observation) bool { collector.Observe(o); return true }); err != nil {
		return nil, err
	}
	_, record, err := b.Lab.Enrol("", &collector)
	return record, err
}

// A room is a simulated camera on an empty scene: furniture, and the sensor's noise.
type room struct {
	pictures [8]capture.Frame
	read     int
}

const roomFrames = 60 * frameRate

func newRoom() *room {
	r, rng := new(room), rand.New(rand.NewPCG(1, 1))
	for i := range r.pictures {
		picture := &r.pictures[i]
		picture.Resize(640, 480)
		for at := range picture.Image.Pix {
			x, y := at/4%640, at/4/640
			picture.Image.Pix[at] = uint8(40 + (x/70*53+y/45*91+x*y/900)%170 + rng.IntN(9))
		}
	}
	return r
}

func (r *room) Read(frame *capture.Frame) error {
	if r.read++; r.read > roomFrames {
		return io.EOF
	}
	*frame = r.pictures[r.read%len(r.pictures)]
	frame.Time = time.Time{}.Add(time.Duration(r.read) * time.Second / frameRate)
	return nil
}

func (*room) Close() error { return nil }

func (b *Bench) emptyScene() error {
	source := newRoom()
	before := cpuMS(os.Getpid())
	err := b.Lab.Vision.Watch(source, func(capture.Observation) bool { return true })
	share := (cpuMS(os.Getpid()) - before) / (1000 * roomFrames / frameRate)
	b.row("Watching an empty scene (simulated), decoding aside", fmt.Sprintf("%.2f%% of a core", 100*share), "", "3%")
	return err
}

func (b *Bench) allocations() error {
	crops, err := b.crops(b.Clip)
	if err != nil {
		return err
	}
	window, views := realtime.NewWindow(b.Lab.Models.Background.UBM), crops[0].AllViews()[:2]
	var before, after runtime.MemStats
	const frames = 1000
	for i := -2 * realtime.WindowFrames; i < frames; i++ {
		if i == 0 {
			runtime.ReadMemStats(&before)
		}
		window.Add(nil, views...)
	}
	runtime.ReadMemStats(&after)
	b.row("Go allocations for each frame in dct, gmm and the window", fmt.Sprint((after.Mallocs-before.Mallocs)/frames), "", "0")
	return nil
}
