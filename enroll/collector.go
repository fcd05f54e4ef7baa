package enroll

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"mien/capture"
	"mien/internal/support/parallel"
)

const (
	// shotSpacing keeps near copies out: of the frames within it, the sharpest stays.
	shotSpacing = 200 * time.Millisecond
	// wantedShots is when a person at a camera has given enough.
	wantedShots = 16
	// maxShots bounds the work for a long video.
	maxShots = 32
	// keptShots is how many become samples.
	keptShots = 12
	// minVideoShots refuses a face that only flashed by.
	minVideoShots = 2
	// A second face of likeSize, against the first, leaves it open who is meant.
	likeSize = 0.7
	// A good face has the pixels that the recogniser takes, and is well clear of the limits for a usable one.
	goodEyeDistance, goodYaw, goodDetail = 32, 25, 4
)

// How much footage a collector looks at: of a camera, and of each file.
const (
	CameraLimit = 20 * time.Second
	FileLimit   = time.Minute
)

// ErrUnusable wraps every refusal of the faces that were offered for enrolment.
var ErrUnusable = errors.New("cannot enrol")

// A Collector gathers the faces of one enrolment. The zero value is ready.
type Collector struct {
	shots     []shot
	thinnings int
	// leastFlaw is the nearest that any frame came to being usable.
	leastFlaw capture.Flaw
	// shared is true once a frame was passed over for a second face.
	shared bool
}

type shot struct {
	capture.Observation
	sharpness float64
	since     time.Time // of the stretch that it is the best of
}

// Observe takes the next frame, and returns what the person should do.
func (s *Collector) Observe(o capture.Observation) (advice string) {
	flaw := o.Flaw()
	s.leastFlaw = max(s.leastFlaw, flaw)
	if flaw != capture.Flawless {
		return flaw.Advice()
	}
	if slices.ContainsFunc(o.Others, func(other *capture.Face) bool { return other.Prominence >= likeSize*o.Face.Prominence }) {
		s.shared = true
		return "Only one person may be in view"
	}
	if !o.Repeat {
		s.add(shot{o, o.Face.Sharpness * o.Face.Quality, o.Time})
	}
	poses := []string{"Look at the camera", "Turn your head a little to the left", "Now a little to the right", "Look at the camera and say hello"}
	return poses[min(len(s.shots)*len(poses)/wantedShots, len(poses)-1)]
}

func (s *Collector) add(next shot) {
	if n := len(s.shots); n > 0 {
		last := &s.shots[n-1]
		if last.Face.Track == next.Face.Track && next.Time.Sub(last.since) < shotSpacing<<s.thinnings {
			*last = sharper(*last, next)
			return
		}
	}
	s.shots = append(s.shots, next)
	if len(s.shots) > maxShots {
		var thinned []shot
		for pair := range slices.Chunk(s.shots, 2) {
			thinned = append(thinned, sharper(pair[0], pair[len(pair)-1]))
		}
		s.shots, s.thinnings = thinned, min(s.thinnings+1, 8)
	}
}

func sharper(earlier, later shot) shot {
	if later.sharpness <= earlier.sharpness {
		return earlier
	}
	later.since = earlier.since
	return later
}

// Progress runs from 0 to 1, at which a camera has delivered enough.
func (s *Collector) Progress() float64 { return min(float64(len(s.shots))/wantedShots, 1) }

// Weakness says what makes even the best face poor, or is empty.
func (s *Collector) Weakness() (weakness string) {
	for _, shot := range s.shots {
		switch {
		case shot.Face.EyeDistance() < goodEyeDistance:
			weakness = "the face is small"
		case math.Abs(shot.Face.Yaw) > goodYaw:
			weakness = "the face is turned aside"
		case shot.Face.Detail < goodDetail:
			weakness = "the face is dim or grainy"
		default:
			return ""
		}
	}
	return weakness
}

// Samples returns varied, sharp faces of one person, or advice on why there are none.
func (s *Collector) Samples(recogniser capture.Recogniser) ([]Sample, error) {
	if len(s.shots) == 0 && s.shared {
		return nil, fmt.Errorf("%w: two faces of like size are in view; show only the one who is meant, or crop the picture", ErrUnusable)
	} else if len(s.shots) == 0 {
		return nil, fmt.Errorf("%w: %s", ErrUnusable, [...]string{
			capture.TooDark:    "the picture is too dark; put more light on the face",
			capture.NoFace:     "no face was found; it must be upright, lit and in full view",
			capture.TooFar:     "the face is too small; come closer or use a larger picture",
			capture.AtEdge:     "the face is at the edge of the picture; it must be nearer the middle",
			capture.TurnedAway: "the face is turned away; it must look at the camera",
			capture.Covered:    "the face is covered; uncover the nose and the mouth",
			capture.Flawless:   "the picture does not change",
		}[s.leastFlaw])
	}
	if !s.shots[0].Still && len(s.shots) < minVideoShots {
		return nil, fmt.Errorf("%w: the face was in view too briefly; keep it there for a few seconds", ErrUnusable)
	}
	samples, err := parallel.Try(s.shots, func(_ int, shot shot) (Sample, error) {
		// From the stored crop, as a rebuild does.
		encoded := shot.Face.Crop.JPEG()
		crop, err := capture.DecodeCrop(encoded)
		if err != nil {
			return Sample{}, err
		}
		return Sample{Crop: encoded, Embedding: capture.EmbedPicture(recogniser, recogniser.Align(crop)), Quality: shot.Face.Quality}, nil
	})
	if err != nil {
		return nil, err
	}
	if samples, err = onePerson(recogniser, samples, s.shots); err != nil {
		return nil, err
	}
	return mostVaried(samples, keptShots), nil
}
