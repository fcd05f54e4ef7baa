package lab

import (
	"slices"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/internal/lab/spoof"
	"mien/internal/support/parallel"
	"mien/realtime/liveness"
	"mien/solver/boost"
)

// simulated is the kind of a take that spoof has made.
const simulated = "simulated"

// A take is what the liveness checks would measure in one clip.
type take struct {
	LabelledClip
	// fold is the part of the data that the take is left out with.
	fold int
	// degraded marks a living person who was filmed again by a simulated, poor camera.
	degraded bool
	// first is the texture by which an attempt would begin.
	first  liveness.Texture
	frames []measured
}

type measured struct {
	at      time.Time
	texture liveness.Texture
	// movement is nil where the measuring starts afresh.
	movement *liveness.Movement
	// newTrack marks where a check would start afresh too.
	newTrack bool
}

// takes measures the clips, each live one also through a poor camera, and simulated
// photos of the pictures. Each camera is a fold, among which the photos are dealt out.
func (l *Lab) takes(clips []LabelledClip, attacks Attacks) (all []*take, folds int, err error) {
	if err := l.Liveness.Offers(api.Passive); err != nil {
		return nil, 0, err
	}
	var cameras []string
	for _, clip := range clips {
		if !slices.Contains(cameras, clip.Camera) {
			cameras = append(cameras, clip.Camera)
		}
		t := take{LabelledClip: clip, fold: slices.Index(cameras, clip.Camera)}
		if all = append(all, new(t)); clip.Kind == Live {
			t.degraded = true
			all = append(all, &t)
		}
	}
	for number := range attacks.Count {
		all = append(all, &take{Kind: simulated, fold: number / len(attacks.Kinds) % len(cameras)})
	}
	step := l.Progress("Measuring", len(all))
	_, err = parallel.Try(all, func(i int, t *take) (_ any, err error) {
		defer step()
		var source capture.Source
		if t.Kind == simulated {
			source, _, err = l.Stage(attacks, i-(len(all)-attacks.Count))
		} else if source, err = l.Vision.Open(t.Path); err == nil && t.degraded {
			source = spoof.Degraded(source, uint64(i))
		}
		if err != nil {
			return nil, err
		}
		defer source.Close()
		return nil, l.measure(t, source)
	})
	return all, len(cameras), err
}

func (l *Lab) measure(t *take, source capture.Source) error {
	log, meter := liveness.TextureLog{Sensor: l.Liveness.Sensor}, liveness.Meter{Sensor: l.Liveness.Sensor}
	var track uint64
	return l.Vision.Watch(source, func(o capture.Observation) bool {
		if o.Face != nil && !o.Repeat {
			newTrack := o.Face.Track != track
			if newTrack {
				track, meter = o.Face.Track, liveness.Meter{Sensor: l.Liveness.Sensor}
			}
			if log.Observe(o); !t.first.Known && log.Settled() {
				t.first = log.Texture()
			}
			t.frames = append(t.frames, measured{o.Time, log.Texture(), meter.Observe(o), newTrack})
		}
		return o.Time.Sub(time.Time{}) < config.Default().Timeout.Duration
	})
}

// A judged take has each frame's evidence, as a check would gather it.
type judged struct {
	*take
	recent, overall []float64
}

func (t *take) judge(model boost.Model) judged {
	j, e := judged{take: t}, liveness.Evidence{}
	for _, frame := range t.frames {
		if frame.newTrack {
			e = liveness.Evidence{}
		}
		e.Add(capture.Observation{Time: frame.at}, frame.movement, model)
		j.recent, j.overall = append(j.recent, e.Recent()), append(j.overall, e.Overall())
	}
	return j
}
