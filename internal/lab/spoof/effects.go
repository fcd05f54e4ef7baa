package spoof

import (
	"math"
	"math/rand/v2"

	"mien/capture"
)

// A light falls on the photo, or is the screen's own.
type light struct {
	level       float64
	drift       sway
	flicker     float64 // of the whole picture, from frame to frame
	bands       float64 // the depth of a rolling shutter's stripes
	pitch, roll float64 // their height in pixels, and stripes a second
	hardness    float64 // of their edges
}

func newLight(kind Kind, rng *rand.Rand) light {
	l := light{level: between(rng, 0.6, 1.1), drift: newSway(rng, 0.08, 1), pitch: 1}
	if kind == Flicker {
		l.flicker, l.bands = between(rng, 0, 0.35), between(rng, 0, 0.3)
		l.pitch, l.roll, l.hardness = math.Exp(between(rng, 2.5, 6)), between(rng, -7, 7), between(rng, 1, 6)
	}
	return l
}

// gains returns the factor for each line of a frame.
func (l *light) gains(seconds float64, rng *rand.Rand) (gains [Height]float32) {
	level := l.level * (1 + l.drift.at(seconds)) * (1 + l.flicker*between(rng, -1, 1))
	for y := range gains {
		stripe := math.Tanh(l.hardness * math.Sin(2*math.Pi*(float64(y)/l.pitch+l.roll*seconds)))
		gains[y] = float32(level * (1 + l.bands*stripe))
	}
	return gains
}

// A cover is a hand, a finger, a card or a scrap that moves over the photo.
type cover struct {
	home         capture.Point
	across, down sway
	halfSize     capture.Point
	round        bool
	// reach stretches it away from its middle, to whoever holds it.
	reach   capture.Point
	colour  colour
	ribbing float64
}

func newCover(photo *Photo, rng *rand.Rand) *cover {
	const mouth, eyes, cheek = 0.7i, -0.5i, 0.5 + 0.2i
	travel := math.Exp(between(rng, -1.7, 0.8))
	c := &cover{
		home:     []capture.Point{mouth, mouth, eyes, complex(between(rng, -1, 1), between(rng, -1, 1.3))}[rng.IntN(4)],
		across:   newSway(rng, travel*float64(min(rng.IntN(4), 1)), 2),
		down:     newSway(rng, travel*float64(min(rng.IntN(4), 1)), 2),
		halfSize: complex(math.Exp(between(rng, -2, 0)), math.Exp(between(rng, -2, 0))),
		round:    rng.IntN(2) == 0,
		reach:    []capture.Point{0, 0, 1i, 1i, 1, -1}[rng.IntN(6)],
		colour:   colour{255 * rng.Float32(), 255 * rng.Float32(), 255 * rng.Float32()},
		ribbing:  0.25 * float64(rng.IntN(2)),
	}
	if rng.IntN(2) == 0 {
		skin, _ := photo.at(cheek)
		c.colour = skin.mixed(colour{}, float32(between(rng, -0.15, 0.4)))
	}
	return c
}

// painter returns what lays the cover over a colour, at one time.
func (c *cover) painter(seconds float64) func(place capture.Point, under colour) colour {
	centre := c.home + complex(c.across.at(seconds), c.down.at(seconds))
	return func(place capture.Point, under colour) colour {
		off := place - centre
		off -= c.reach * complex(max(real(off)*real(c.reach)+imag(off)*imag(c.reach), 0), 0)
		x, y := math.Abs(real(off))/real(c.halfSize), math.Abs(imag(off))/imag(c.halfSize)
		out := max(x, y)
		if out >= 1 {
			return under
		} else if c.round {
			out = math.Sqrt(x*x + y*y)
		}
		shade := 0.25*out*out + c.ribbing*math.Abs(math.Sin(12*imag(off)))
		return under.mixed(c.colour.mixed(colour{}, float32(shade)), float32(min(max(12*(1-out), 0), 1)))
	}
}

// A swap changes between two photos, again and again: at a cut, by fading, or
// by pulling one off the other.
type swap struct {
	period, change float64
	pulled         bool
}

func newSwap(rng *rand.Rand) *swap {
	return &swap{math.Exp(between(rng, -2, 0.7)), []float64{1e-6, between(rng, 0.2, 1)}[rng.IntN(2)], rng.IntN(2) == 0}
}

// share returns how much of the second photo shows at a place.
func (s *swap) share(seconds float64) func(place capture.Point) float32 {
	round, part := math.Modf(seconds / s.period)
	done := min(max((part-1)/s.change+1, 0), 1)
	if int(round)%2 == 1 {
		done = 1 - done
	}
	return func(place capture.Point) float32 {
		if s.pulled {
			return float32(min(max(40*(done*2*photoHalfHeight-photoHalfHeight+imag(place)), 0), 1))
		}
		return float32(done)
	}
}
