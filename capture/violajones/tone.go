package violajones

import (
	"image"
	"slices"

	"mien/capture"
	"mien/capture/dlib"
)

// tone brightens a dark face for the landmark trees, whose thresholds are in
// grey levels and were learned on well-lit faces.
func (f *finder) tone(box capture.Similarity) *dlib.Tone {
	const side, wellLit, maxGain = 9, 160, 6
	levels := make([]float32, 0, side*side)
	for i := range side * side {
		p := box.Apply(0.25 + 0.3i + complex(float64(i%side), float64(i/side))*0.5/(side-1))
		if x, y := int(real(p)), int(imag(p)); image.Pt(x, y).In(f.picture.Rect) {
			levels = append(levels, capture.Grey(f.picture.Pix[f.picture.PixOffset(x, y):]))
		}
	}
	gain := float32(1)
	if slices.Sort(levels); len(levels) > 0 {
		gain = min(max(wellLit/max(levels[len(levels)/2], 1), 1), maxGain)
	}
	return dlib.NewTone(gain)
}
