package spoof

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"gonum.org/v1/gonum/spatial/r3"

	"mien/capture"
)

// A hand holds a photo in space. It trembles a little, or hardly at all if it is propped up.
type hand struct {
	size, distance     float64 // an eye distance in pixels; from the lens in eye distances
	across, down, near sway
	yaw, pitch, roll   sway
	// The paper bends, ripples and folds across a line of this direction.
	bend, ripple, fold sway
	grain              complex128
}

func newHand(kind Kind, rng *rand.Rand) hand {
	unsteadiness := []float64{0.02, math.Exp(between(rng, -7, -4))}[rng.IntN(2)]
	tremble := func() sway { return newSway(rng, unsteadiness, 3) }
	h := hand{
		size: between(rng, 30, 62), distance: between(rng, 6, 14), grain: 1,
		across: tremble(), down: tremble(), near: tremble(), yaw: tremble(), pitch: tremble(), roll: tremble(),
	}
	switch kind {
	case Waved:
		h.across, h.down, h.roll = newSway(rng, 1.2, 1.5), newSway(rng, 0.7, 1.5), newSway(rng, 0.3, 1.5)
	case Tilted:
		h.yaw, h.pitch = newSway(rng, 0.8, 1.2), newSway(rng, 0.7, 1.2)
	case Zoomed:
		h.near = newSway(rng, 0.4, 1.2)
	case Bent:
		h.bend, h.yaw, h.pitch = newSway(rng, 0.35, 1.5), newSway(rng, 0.45, 1), newSway(rng, 0.3, 1)
		h.ripple, h.fold = newSway(rng, 0.1*float64(rng.IntN(2)), 1.5), newSway(rng, 0.25*float64(rng.IntN(2)), 1)
		h.grain = []complex128{1, 1i, cmplx.Rect(1, between(rng, 0, math.Pi))}[rng.IntN(3)]
	}
	return h
}

// projection returns where each place of the photo is in the frame at a time.
func (h *hand) projection(seconds float64) func(place capture.Point) capture.Point {
	turn := r3.NewRotation(h.yaw.at(seconds), r3.Vec{Y: 1}).Mat()
	turn.Mul(turn, r3.NewRotation(h.pitch.at(seconds), r3.Vec{X: 1}).Mat())
	roll, shift := cmplx.Rect(1, h.roll.at(seconds)), complex(h.across.at(seconds), h.down.at(seconds))
	bend, ripple, fold := h.bend.at(seconds), h.ripple.at(seconds), h.fold.at(seconds)
	distance := h.distance * math.Exp(h.near.at(seconds))
	return func(place capture.Point) capture.Point {
		along := real(place * h.grain)
		depth := bend*along*along + fold*math.Sqrt(along*along+0.02)
		if ripple != 0 {
			depth += ripple * math.Sin(2*along+3*seconds)
		}
		p := turn.MulVec(r3.Vec{X: real(place), Y: imag(place), Z: depth})
		scale := h.size * h.distance / max(distance+p.Z, 1)
		return complex(Width/2, Height/2) + (roll*complex(p.X, p.Y)+shift)*complex(scale, 0)
	}
}

// unproject finds the place that lands on a pixel, by Newton's method from a guess.
func unproject(project func(capture.Point) capture.Point, pixel, place capture.Point) capture.Point {
	const step, reach = 1e-3, 6
	for range 6 {
		at := project(place)
		miss := pixel - at
		if math.Abs(real(miss))+math.Abs(imag(miss)) < 0.01 {
			return place
		}
		byX, byY := (project(place+step)-at)/step, (project(place+step*1i)-at)/step
		cross := func(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }
		if place += complex(cross(miss, byY)/cross(byX, byY), cross(byX, miss)/cross(byX, byY)); !(cmplx.Abs(place) < reach) {
			break
		}
	}
	return cmplx.NaN()
}
