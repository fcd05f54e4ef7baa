package lab_test

import (
	"image"
	"sync"
	"testing"
	"time"

	"mien/api"
	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/dev/fixture"
	"mien/internal/lab"
	"mien/realtime/liveness"
)

var newLab = sync.OnceValue(func() *lab.Lab {
	models := fixture.Must(face.Load(fixture.Models(), nil))
	return &lab.Lab{
		Vision:   capture.NewVision(models.NewTracker, camera.OpenFile),
		Models:   enroll.Models{Recogniser: models.Recogniser, Background: background.Default()},
		Liveness: liveness.Checker{Sensor: models.Life, Table: liveness.Shipped()},
		Progress: func(string, int) func() { return func() {} },
	}
})

func needsPassive(t *testing.T) {
	if err := newLab().Liveness.Offers(api.Passive); err != nil {
		t.Skip(err)
	}
}

func enrolled(paths ...string) *enroll.Profile {
	var collector enroll.Collector
	for _, path := range paths {
		fixture.Check(newLab().Vision.WatchFile(path, func(o capture.Observation) bool { collector.Observe(o); return true }))
	}
	profile, _, err := newLab().Enrol("owner", &collector)
	return fixture.Must(profile, err)
}

func frames(path string) []image.RGBA { return fixture.Frames(fixture.Must(camera.OpenFile(path))) }

// seen returns what the tracker makes of each frame with a face.
func seen(source capture.Source) (all []capture.Observation) {
	defer source.Close()
	fixture.Check(newLab().Vision.Watch(source, func(o capture.Observation) bool {
		if o.Face != nil && !o.Repeat {
			all = append(all, o)
		}
		return true
	}))
	return all
}

// A player is a camera of 25 frames a second, which plays a clip over and over.
type player struct {
	clip   []image.RGBA
	played int
}

func (p *player) Read(frame *capture.Frame) error {
	frame.Image, frame.Time = p.clip[p.played%len(p.clip)], time.Time{}.Add(time.Duration(p.played)*fixture.FrameInterval)
	p.played++
	return nil
}

func (*player) Close() error { return nil }

// passively returns how a passive attempt ends, at a camera with the given usual texture.
func passively(source capture.Source, owner *enroll.Profile, usual liveness.Texture) api.Reason {
	defer source.Close()
	return fixture.Must(newLab().Attempt(source, owner, newLab().Check(api.Passive, usual), func(api.Prompt) {})).Reason
}
