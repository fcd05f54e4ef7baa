package liveness

import (
	"mien/capture"
	"mien/solver/vec"
)

// A detail map covers the face from brow to chin, at half the crop's resolution.
const (
	width, height = 64, 68
	left, top     = 10, 12 // in the crop
	midline       = 31.5
)

// A detail is a map of a face's fine lines, relative to the light on it. Flicker and
// shadows change it little.
type detail [height * width]float32

func newDetail(crop capture.Crop) *detail {
	t := new(detail)
	crop.Halve(t[:], width, left, top)
	var mean float32
	for _, v := range t {
		mean += v / float32(len(t))
	}
	t.blur(1)
	light := *t
	light.blur(2)
	light.blur(4)
	light.blur(1)
	for i := range t {
		t[i] = (t[i] - light[i]) / (light[i] + mean/2 + 1)
	}
	return t
}

// blur averages each pixel with those a step away, across and then down.
func (t *detail) blur(step int) {
	was := *t
	for y := range height {
		line := was[y*width:][:width]
		for x := range width {
			t[y*width+x] = line[x]/2 + (line[max(x-step, 0)]+line[min(x+step, width-1)])/4
		}
	}
	was, *t = *t, detail{}
	for y := range height {
		line := t[y*width:][:width]
		vec.AddScaled(line, 0.5, was[y*width:][:width])
		vec.AddScaled(line, 0.25, was[max(y-step, 0)*width:][:width])
		vec.AddScaled(line, 0.25, was[min(y+step, height-1)*width:][:width])
	}
}

// at interpolates, and reports whether the point is on the detail.
func (t *detail) at(x, y float32) (value float32, inside bool) {
	if !(x >= 0 && x < width-1 && y >= 0 && y < height-1) {
		return 0, false
	}
	column, row := int(x), int(y)
	i, right, down := row*width+column, x-float32(column), y-float32(row)
	upper, lower := t[i]+right*(t[i+1]-t[i]), t[i+width]+right*(t[i+width+1]-t[i+width])
	return upper + down*(lower-upper), true
}
