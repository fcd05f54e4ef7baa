package capture

import (
	"image"
	"math"
	"slices"
)

// Brighten multiplies a dark picture, until the lightest tenth of a part of it is
// well lit. The models learned on lit faces, and miss dark skin first in poor light.
// It reports whether that has burnt something out that was lit already.
func Brighten(picture *image.RGBA, part image.Rectangle) (burnt bool) {
	const side, wellLit, maxGain = 16, 150, 16
	levels := make([]float32, 0, side*side)
	for i := range side * side {
		levels = append(levels, Grey(picture.Pix[picture.PixOffset(part.Min.X+i%side*part.Dx()/side, part.Min.Y+i/side*part.Dy()/side):]))
	}
	slices.Sort(levels)
	gain := min(wellLit/max(levels[len(levels)*9/10], 1), maxGain)
	if gain <= 1 {
		return false
	}
	var brighter [256]uint8
	for level := range brighter {
		brighter[level] = uint8(min(gain*float32(level)+0.5, 255))
	}
	for i, level := range picture.Pix {
		picture.Pix[i] = brighter[level]
	}
	return gain*levels[len(levels)-1] > 2*255
}

// Detail is a face's contrast against the noise on it. Unlike its brightness, it
// says how much of the face can be seen, whatever the skin.
func (p *Patch) Detail() float64 {
	// What is left of a 2x2 block across its diagonals is noise, but for the few blocks on an edge.
	rests := make([]float64, 0, PatchPixels/4)
	for y := 0; y+1 < PatchHeight; y += 2 {
		for i := y * PatchWidth; i+1 < (y+1)*PatchWidth; i += 2 {
			rests = append(rests, math.Abs(float64(p[i]-p[i+1]-p[i+PatchWidth]+p[i+PatchWidth+1]))/2)
		}
	}
	slices.Sort(rests)
	const medianDeviations, rounding = 0.6745, 0.5 // a picture has whole levels, however clean its sensor
	return p.Contrast() / max(rests[len(rests)/2]/medianDeviations, rounding)
}
