package dlib

import (
	"mien/capture"
	"mien/solver/vec"
)

// A tensor is a square picture with one row of channels for each pixel.
type tensor struct {
	side int
	vec.Matrix
}

func (t *tensor) reset(side, channels int) {
	t.side = side
	t.Reset(side*side, channels)
}

// fill makes every pixel the same.
func (t *tensor) fill(side int, pixel []float32) {
	t.reset(side, len(pixel))
	for done := copy(t.Data, pixel); done < len(t.Data); {
		done += copy(t.Data[done:], t.Data[:done])
	}
}

func (t *tensor) line(y int) []float32 { return t.Slice(y*t.side, (y+1)*t.side).Data }

func (t *tensor) at(x, y int) []float32 { return t.Row(y*t.side + x) }

// load centres a crop's colours as they were in the network's training.
func (t *tensor) load(crop capture.Crop) {
	t.reset(capture.Inner.Dx(), 3)
	for i := range t.Rows {
		from, to := crop.Pix[crop.PixOffset(capture.Inner.Min.X+i%t.side, capture.Inner.Min.Y+i/t.side):][:3], t.Data[3*i:][:3]
		to[0] = (float32(from[0]) - 122.782) / 256
		to[1] = (float32(from[1]) - 117.001) / 256
		to[2] = (float32(from[2]) - 104.298) / 256
	}
}

var zeros [1024]float32

func (t *tensor) rectify() {
	for rest := t.Data; len(rest) > 0; {
		n := min(len(rest), len(zeros))
		vec.Max(rest, zeros[:n])
		rest = rest[n:]
	}
}

// rectifiedMaxPool takes the maximum of zero and each 3x3 window, two pixels apart.
func (t *tensor) rectifiedMaxPool(src *tensor) {
	t.reset((src.side-3)/2+1, src.Cols)
	t.pool(src, 3, vec.Max)
}

// averagePool halves src. Channels beyond its own are zero.
func (t *tensor) averagePool(src *tensor, channels int) {
	t.reset(src.side/2, channels)
	t.pool(src, 2, func(dst, pixel []float32) { vec.AddScaled(dst, 0.25, pixel) })
}

func (t *tensor) pool(src *tensor, window int, merge func(dst, pixel []float32)) {
	for y := range t.side {
		for x := range t.side {
			for dy := range window {
				for dx := range window {
					merge(t.at(x, y), src.at(2*x+dx, 2*y+dy))
				}
			}
		}
	}
}

// add adds src, which may be a pixel smaller, at the top left.
func (t *tensor) add(src *tensor) {
	for y := range src.side {
		vec.AddScaled(t.line(y), 1, src.line(y))
	}
}
