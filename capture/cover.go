package capture

import (
	"image"
	"math"
	"slices"
)

// The parts of a crop that show whether it is covered.
var (
	eyesPart, mouthPart    = image.Rect(56, 76, 136, 96), image.Rect(78, 124, 114, 156)
	bridgePart, cheeksPart = image.Rect(86, 72, 106, 98), image.Rect(65, 118, 126, 135)
)

// bareEyes is the usual strength of their lines. What is above it comes from the frame of glasses.
const bareEyes = 0.09

// CoverSigns compares the lower face with the upper: how much flatter the mouth
// is than the eyes, and how far the colour of the cheeks is from that of the nose's bridge.
func (c Crop) CoverSigns() (flatness, tint float64) {
	upper, lower := c.hue(bridgePart), c.hue(cheeksPart)
	return math.Log(min(c.lines(eyesPart), bareEyes) / c.lines(mouthPart)), math.Hypot(upper[0]-lower[0], upper[1]-lower[1])
}

// lines is the strength of the level lines that lids and lips make, whatever the light.
func (c Crop) lines(part image.Rectangle) float64 {
	const width, step, dark, noise = 10, 4, 10, 1e-3
	strip := func(x, y int) (mean float64) {
		for i := range 2 * width {
			mean += float64(Grey(c.Pix[c.PixOffset(x+i%width, y+i/width):])) / (2 * width)
		}
		return mean
	}
	var sum, count float64
	for y := part.Min.Y; y < part.Max.Y; y += 2 {
		for x := part.Min.X; x+width <= part.Max.X; x += width - 2 {
			here, around := strip(x, y), (strip(x, y-step)+strip(x, y+step))/2
			contrast := (here - around) / (here + around + 2*dark)
			sum, count = sum+contrast*contrast, count+1
		}
	}
	return math.Sqrt(sum/count) + noise
}

// hue returns the logarithms of red and of blue against green, from a part's median colour.
func (c Crop) hue(part image.Rectangle) [2]float64 {
	const dark = 8
	var medians [3]float64
	for colour := range medians {
		levels := make([]uint8, 0, 128)
		for y := part.Min.Y; y < part.Max.Y; y += 3 {
			for x := part.Min.X; x < part.Max.X; x += 3 {
				levels = append(levels, c.Pix[c.PixOffset(x, y)+colour])
			}
		}
		slices.Sort(levels)
		medians[colour] = math.Log(float64(levels[len(levels)/2]) + dark)
	}
	return [2]float64{medians[0] - medians[1], medians[2] - medians[1]}
}
