package face

import (
	"image"

	"mien/capture"
)

// A thumbnail holds the mean grey level of each cell in a grid over the frame.
type thumbnail [thumbnailSide * thumbnailSide]float32

const thumbnailSide = 12

func newThumbnail(picture *image.RGBA) (t thumbnail) {
	const samples = 5 // along each side of a cell: enough to average noise away
	const side = thumbnailSide * samples
	for y := range side {
		line := picture.Pix[y*picture.Rect.Dy()/side*picture.Stride:]
		for x := range side {
			t[y/samples*thumbnailSide+x/samples] += capture.Grey(line[4*(x*picture.Rect.Dx()/side):]) / (samples * samples)
		}
	}
	return t
}

func (t *thumbnail) brightness() (mean float64) {
	for _, v := range t {
		mean += float64(v) / float64(len(t))
	}
	return mean
}

func (t *thumbnail) differs(other *thumbnail) bool {
	const noise = 8
	for i, v := range t {
		if v > other[i]+noise || v < other[i]-noise {
			return true
		}
	}
	return false
}

// around returns the brightness at a point of a frame.
func (t *thumbnail) around(p capture.Point, frame image.Point) float64 {
	cell := func(at float64, size int) int { return min(max(int(at)*thumbnailSide/size, 0), thumbnailSide-1) }
	return float64(t[cell(imag(p), frame.Y)*thumbnailSide+cell(real(p), frame.X)])
}
