package spoof

import (
	"image"
	"math/cmplx"

	"mien/capture"
)

// The projection is inverted on a grid, and interpolated in between.
const gridStep = 10

type grid [Height/gridStep + 1][Width/gridStep + 1]capture.Point

func (a *Attack) places(seconds float64) *grid {
	places, project := new(grid), a.hand.projection(seconds)
	for row := range places {
		var guess capture.Point
		for column := range places[row] {
			places[row][column] = unproject(project, complex(float64(column*gridStep), float64(row*gridStep)), guess)
			if guess = places[row][column]; cmplx.IsNaN(guess) {
				guess = 0
			}
		}
	}
	return places
}

func (g *grid) at(x, y int) capture.Point {
	row, column := y/gridStep, x/gridStep
	right, down := complex(float64(x%gridStep)/gridStep, 0), complex(float64(y%gridStep)/gridStep, 0)
	upper := g[row][column] + right*(g[row][column+1]-g[row][column])
	lower := g[row+1][column] + right*(g[row+1][column+1]-g[row+1][column])
	return upper + down*(lower-upper)
}

func (a *Attack) render(picture *image.RGBA, seconds float64) {
	places, gains, shade := a.places(seconds), a.light.gains(seconds, a.rng), a.shader(seconds)
	for y := range Height {
		line := picture.Pix[y*picture.Stride:]
		for x := range Width {
			c, onPhoto := shade(places.at(x, y))
			if !onPhoto {
				wall := float32(70 + (x/50+y/60)%3*25)
				c = colour{wall, wall, wall}
			}
			for i, v := range c {
				line[4*x+i] = uint8(min(int(v*gains[y]), 255))
			}
			line[4*x+3] = 255
		}
	}
}

func (a *Attack) shader(seconds float64) func(capture.Point) (colour, bool) {
	switch {
	case a.cover != nil:
		paint := a.cover.painter(seconds)
		return func(place capture.Point) (colour, bool) {
			c, on := a.photos[0].at(place)
			return paint(place, c), on
		}
	case a.swap != nil:
		share := a.swap.share(seconds)
		return func(place capture.Point) (colour, bool) {
			first, on := a.photos[0].at(place)
			second, _ := a.photos[1].at(place)
			return first.mixed(second, share(place)), on
		}
	}
	return a.photos[0].at
}
