package capture

import (
	"image"
	"math"
	"slices"

	"mien/solver/vec"
)

// The size of a Patch, as Li and Narayanan chose it.
const (
	PatchWidth  = 51
	PatchHeight = 55
	PatchPixels = PatchWidth * PatchHeight
)

// A Patch is the inner face in grey levels from 0 to 255, row by row, with the
// eyes near (12, 15) and (38, 15).
type Patch [PatchPixels]float32

// Patch cuts the inner face out, at half the crop's resolution.
func (c Crop) Patch() *Patch { return c.shiftedPatch(image.Point{}) }

// Views is the number of ways in which View cuts a patch.
const Views = 2 * len(viewShifts)

// viewShifts tile the 8 crop pixels from one DCT block to the next. Any run of
// them is spread evenly.
var viewShifts = [...]image.Point{{-1, -1}, {3, 3}, {3, -1}, {-1, 3}, {1, 1}, {-3, -3}, {-3, 1}, {1, -3}}

// View returns the patch slightly shifted, and mirrored for odd i. Statistics
// over many views depend less on alignment and light than those of one.
func (c Crop) View(i int) *Patch {
	patch := c.shiftedPatch(viewShifts[i%Views/2])
	if i%2 == 1 {
		for line := range slices.Chunk(patch[:], PatchWidth) {
			slices.Reverse(line)
		}
	}
	return patch
}

// AllViews returns every view.
func (c Crop) AllViews() []*Patch {
	views := make([]*Patch, Views)
	for i := range views {
		views[i] = c.View(i)
	}
	return views
}

func (c Crop) shiftedPatch(by image.Point) *Patch {
	const left, top = 23, 16
	patch := new(Patch)
	c.Halve(patch[:], PatchWidth, left+by.X, top+by.Y)
	return patch
}

// Halve fills dst, a grey picture of the given width, with the Inner face from
// (left, top) on, at half its resolution.
func (c Crop) Halve(dst []float32, width, left, top int) {
	for y := range len(dst) / width {
		upper := c.Pix[c.PixOffset(Inner.Min.X+left, Inner.Min.Y+top+2*y):]
		lower := upper[c.Stride:]
		for x := range width {
			a, b := (*[8]uint8)(upper[8*x:]), (*[8]uint8)(lower[8*x:])
			sum := int(a[0]) + int(a[1]) + int(a[2]) + int(a[4]) + int(a[5]) + int(a[6]) +
				int(b[0]) + int(b[1]) + int(b[2]) + int(b[4]) + int(b[5]) + int(b[6])
			dst[y*width+x] = float32(sum) * (1. / 12)
		}
	}
}

// Equalize writes the patch to dst with its histogram spread evenly.
func (p *Patch) Equalize(dst *Patch) {
	level := func(v float32) uint8 { return uint8(min(max(v+0.5, 0), 255)) }
	var counts, equalized [256]float32
	for _, v := range p {
		counts[level(v)]++
	}
	var darker float32
	for i, count := range counts {
		equalized[i] = (darker + count/2) * 255 / PatchPixels
		darker += count
	}
	for i, v := range p {
		dst[i] = equalized[level(v)]
	}
}

// Brightness is the mean grey level.
func (p *Patch) Brightness() float64 {
	var sum float32
	for _, v := range p {
		sum += v
	}
	return float64(sum) / PatchPixels
}

// Contrast is the standard deviation of the grey levels.
func (p *Patch) Contrast() float64 {
	mean := p.Brightness()
	return math.Sqrt(max(float64(vec.Dot(p[:], p[:]))/PatchPixels-mean*mean, 0))
}

// Sharpness is the strength of the finest detail, as a share of the contrast.
func (p *Patch) Sharpness() float64 {
	var sum float32
	for y := 1; y < PatchHeight-1; y++ {
		for i := y*PatchWidth + 1; i < (y+1)*PatchWidth-1; i++ {
			laplacian := 4*p[i] - p[i-1] - p[i+1] - p[i-PatchWidth] - p[i+PatchWidth]
			sum += laplacian * laplacian
		}
	}
	return math.Sqrt(float64(sum)/PatchPixels) / max(p.Contrast(), 1)
}
