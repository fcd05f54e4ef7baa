// Package spoof simulates a camera to which somebody shows a photo.
package spoof

import (
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"mien/capture"
)

// A Kind is a way to show a photo.
type Kind string

// The kinds of attack.
const (
	Still   Kind = "still"
	Waved   Kind = "waved"
	Tilted  Kind = "tilted"
	Bent    Kind = "bent"
	Zoomed  Kind = "zoomed"
	Flicker Kind = "flicker" // on a screen
	Covered Kind = "covered" // in part, by something that moves
	Swapped Kind = "swapped" // with a second photo
)

// Kinds lists them all, as a flag takes them.
const Kinds = "still,waved,tilted,bent,zoomed,flicker,covered,swapped"

// AllKinds returns them.
func AllKinds() (kinds []Kind) {
	for kind := range strings.SplitSeq(Kinds, ",") {
		kinds = append(kinds, Kind(kind))
	}
	return kinds
}

// The simulated camera's size.
const (
	Width  = 400
	Height = 300
)

// An Attack is a capture.Source. The same seed gives the same frames.
type Attack struct {
	// Rate is the number of frames a second.
	Rate int

	rng      *rand.Rand
	duration time.Duration
	photos   [2]*Photo
	hand     hand
	light    light
	cover    *cover
	swap     *swap
	sensor   sensor
	position int
}

// New returns an attack with a photo. Only Swapped uses the second one.
func New(kind Kind, photo, second *Photo, duration time.Duration, seed uint64) *Attack {
	rng := rand.New(rand.NewPCG(seed, 5))
	a := &Attack{
		Rate: []int{15, 25, 30}[rng.IntN(3)], rng: rng, duration: duration, photos: [2]*Photo{photo, second},
		hand: newHand(kind, rng), light: newLight(kind, rng), sensor: newSensor(Width*Height, rng),
	}
	switch kind {
	case Covered:
		a.cover = newCover(photo, rng)
	case Swapped:
		a.swap = newSwap(rng)
	}
	return a
}

// Read renders the next frame.
func (a *Attack) Read(frame *capture.Frame) error {
	at := time.Duration(a.position) * time.Second / time.Duration(a.Rate)
	if a.position++; at > a.duration {
		return io.EOF
	}
	frame.Resize(Width, Height)
	frame.Time, frame.Still = time.Time{}.Add(at), false
	a.render(&frame.Image, at.Seconds())
	return a.sensor.record(&frame.Image, a.rng)
}

// Close does nothing.
func (*Attack) Close() error { return nil }

func between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

// A sway is an irregular motion: the sum of two waves.
type sway [2]struct{ size, hertz, phase float64 }

func newSway(rng *rand.Rand, size, fastest float64) (s sway) {
	for i := range s {
		s[i].size, s[i].hertz, s[i].phase = size*between(rng, 0.15, 0.6), fastest*between(rng, 0.1, 1), between(rng, 0, 2*math.Pi)
	}
	return s
}

func (s sway) at(seconds float64) (sum float64) {
	for _, wave := range s {
		sum += wave.size * math.Sin(2*math.Pi*wave.hertz*seconds+wave.phase)
	}
	return sum
}
