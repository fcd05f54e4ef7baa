package doctor

import (
	"fmt"
	"image"
	"sync"
	"time"

	"golang.org/x/image/draw"

	"mien/capture"
	"mien/config"
)

const (
	sampleLength = 2 * time.Second
	// With fewer frames a second than this, blinks and turns fall between them.
	minRate = 8
	// A face's mean grey level is best between these.
	dim, glaring = 45, 225
)

// A Sample is what a camera showed for a short while.
type Sample struct {
	asked time.Time
	seen  time.Time           // the first observation's time
	best  capture.Observation // the least flawed
	// faces is how clear a face each rotation shows.
	faces map[int]float64

	mu          sync.Mutex // for the camera's goroutine, which calls Frame
	first, last time.Time
	frames      int
	size        image.Point
	// kept holds the brightest frame of each part of the sample, since an infrared emitter lights only some.
	kept [3]struct {
		capture.Frame
		light float64
	}
}

// NewSample returns a sample of a camera that is about to be opened.
func NewSample() *Sample { return &Sample{asked: time.Now(), faces: map[int]float64{}} }

// Frame takes each frame as the camera delivers it.
func (s *Sample) Frame(frame *capture.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.frames++; s.frames == 1 {
		s.first = frame.Time
	}
	s.last, s.size = frame.Time, frame.Image.Rect.Size()
	part := int(s.last.Sub(s.first) * time.Duration(len(s.kept)) / sampleLength)
	if kept, light := &s.kept[min(max(part, 0), len(s.kept)-1)], light(&frame.Image); light > kept.light {
		kept.light = light
		shrink(&kept.Frame, frame)
	}
}

// shrink copies a frame at a size that is quick to search, and still shows somebody who faces the camera.
func shrink(dst, frame *capture.Frame) {
	const longest = 960
	size := frame.Image.Rect.Size()
	if side := max(size.X, size.Y); side > longest {
		size = size.Mul(longest).Div(side)
	}
	dst.Resize(size.X, size.Y)
	draw.NearestNeighbor.Scale(&dst.Image, dst.Image.Rect, &frame.Image, frame.Image.Rect, draw.Src, nil)
}

func light(picture *image.RGBA) (sum float64) {
	const step = 4 * 97 // some of the pixels, in no one column
	for i := 0; i < len(picture.Pix); i += step {
		sum += float64(capture.Grey(picture.Pix[i:]))
	}
	return sum
}

// Observe takes what the tracker saw, and reports whether the sample wants more.
func (s *Sample) Observe(o capture.Observation) (more bool) {
	if s.seen.IsZero() {
		s.seen = o.Time
	}
	if o.Flaw() >= s.best.Flaw() { // the latest, once the exposure has settled
		s.best = o
	}
	return o.Time.Sub(s.seen) < sampleLength
}

// TryRotations looks for a face in the kept frames, turned each way.
func (s *Sample) TryRotations(tracker capture.Tracker) {
	var turned capture.Frame
	for i := range s.kept {
		for _, degrees := range config.Rotations {
			s.mu.Lock()
			s.kept[i].Rotate(&turned, degrees)
			s.mu.Unlock()
			if turned.Still = true; turned.Image.Rect.Empty() {
				continue
			}
			if o := tracker.Observe(&turned); o.Flaw() > capture.NoFace {
				s.faces[degrees] += o.Face.Quality
			}
		}
	}
}

// Sample judges a camera's frame rate, light and rotation.
func (r *Report) Sample(camera config.Camera, s *Sample, timeout time.Duration) {
	subject := "camera " + camera.Name
	s.mu.Lock()
	defer s.mu.Unlock()
	r.pace(subject, s, timeout)
	if r.light(subject, s.best); s.best.Flaw() != capture.TooDark || len(s.faces) > 0 {
		r.rotation(subject, s, camera.Rotate)
	}
}

func (r *Report) pace(subject string, s *Sample, timeout time.Duration) {
	rate := float64(s.frames-1) / max(s.last.Sub(s.first), time.Millisecond).Seconds()
	wait := max(s.first.Sub(s.asked), 0).Round(time.Millisecond)
	text := fmt.Sprintf("%dx%d at %.0f frames a second, the first after %v", s.size.X, s.size.Y, rate, wait)
	switch {
	case rate < minRate:
		r.Fault(subject, text, fmt.Sprintf("mien needs %d a second. Add light, since cameras slow down in the dark; or use another USB port, or a smaller stream", minRate))
	case wait > timeout-500*time.Millisecond:
		r.Fault(subject, text, fmt.Sprintf("That leaves too little of the timeout of %v: raise it in the config, or give a stream more key frames", timeout))
	default:
		r.OK(subject, text)
	}
}

func (r *Report) light(subject string, o capture.Observation) {
	text := fmt.Sprintf("the light is %.0f of 255", o.Brightness)
	if o.Face != nil {
		text += " on the face"
	}
	switch {
	case o.Flaw() == capture.TooDark:
		r.Fault(subject, "too dark: "+text, "Open the lid or the shutter, or add light. An infrared camera needs its emitter on, which mien never switches")
	case o.Face != nil && o.Brightness < dim:
		r.Note(subject, text, "Put more light on the face, and less behind it")
	case o.Face != nil && o.Brightness > glaring:
		r.Note(subject, text, "Put less light on the face")
	default:
		r.OK(subject, text)
	}
}

func (r *Report) rotation(subject string, s *Sample, setting int) {
	// Something may pass for a face in any rotation, so another must be clearly better.
	best, toBeat := setting, 1.5*s.faces[setting]
	for _, degrees := range config.Rotations {
		if s.faces[degrees] > toBeat {
			best, toBeat = degrees, s.faces[degrees]
		}
	}
	switch flaw := s.best.Flaw(); {
	case best != setting:
		r.Fault(subject, "the picture is sideways or upside down", fmt.Sprintf("Set rotate = %d under its [[camera]] in the config", best))
	case flaw <= capture.NoFace:
		r.Note(subject, "no face is in view, so its rotation is unchecked", "Face the camera, and run mien doctor again")
	case flaw != capture.Flawless:
		r.Note(subject, "the face is upright, but badly placed", flaw.Advice())
	default:
		r.OK(subject, "the face is upright")
	}
}
