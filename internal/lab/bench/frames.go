package bench

import (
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

const (
	attemptFrames = 50
	frameRate     = 30
)

func (b *Bench) frames() error {
	if err := b.attemptCPU(); err != nil {
		return err
	}
	if err := b.emptyScene(); err != nil {
		return err
	}
	return b.allocations()
}

// attemptCPU times the costliest attempt: the owner's, with every cue, never granted.
func (b *Bench) attemptCPU() error {
	record, err := b.record(b.Clip)
	if err != nil {
		return err
	}
	perFrame, err := medianOf(7, func() (float64, error) {
		before := cpuMS(os.Getpid())
		owner, err := b.Lab.Models.Profile("owner", record)
		if err != nil {
			return 0, err
		}
		attempt := realtime.NewAttempt(realtime.Terms{
			Policy: realtime.PolicyOf(config.Default(), b.Lab.Models.Recogniser), Models: b.Lab.Models, Prompt: func(api.Prompt) {},
			Question: func(j *realtime.Judge) realtime.Match { j.Verify(owner); return realtime.NoMatch },
		})
		frames := 0
		err = b.Lab.Vision.WatchFile(b.Clip, func(o capture.Observation) bool {
			frames++
			return attempt.Observe(o) && frames < attemptFrames
		})
		return (cpuMS(os.Getpid()) - before) / float64(frames), err
	})
	against := ""
	if b.Peers != "" && err == nil {
		var peer float64
		err = b.peer(&peer, "face_baseline.py", "time", b.Clip)
		against = fmt.Sprintf("%.1fx the baseline's %s", peer/perFrame, ms(peer))
	}
	b.row("CPU for each frame of a 50-frame attempt, opening and decoding included", ms(perFrame), against, "10x")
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
