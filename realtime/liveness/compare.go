package liveness

import (
	"math"
	"slices"
)

// A comparison is what the warp leaves unexplained between a frame and its reference.
type comparison struct {
	*reference
	// noise is the squared difference that any pixel has.
	noise float32
}

func (r *reference) compare(frame *texture) comparison {
	const steps = 4
	r.align(frame, steps)
	return comparison{r, noiseBetween(r.texture, &r.aligned)}
}

// noiseBetween goes by the quieter cells of the face.
func noiseBetween(a, b *texture) float32 {
	const quantisation = 0.003
	differences := make([]float32, len(wholeFace))
	for i, cell := range wholeFace {
		corner := cellSide * (cell/cellsAcross*width + cell%cellsAcross)
		for k := range cellSide * cellSide {
			at := corner + k/cellSide*width + k%cellSide
			differences[i] += square(a[at]-b[at]) / (cellSide * cellSide)
		}
	}
	slices.Sort(differences)
	return differences[len(differences)/3] + quantisation*quantisation
}

func (c comparison) difference(i int) float32 { return c.texture[i] - c.aligned[i] }

func (c comparison) sum(z zone) (m moments) {
	for _, cell := range z {
		m.add(&c.cells[cell])
	}
	return m
}

// fit is the correlation over the whole face.
func (c comparison) fit() float32 {
	m := c.sum(wholeFace)
	return (m.rr + m.ff - m.dd) / (2*root(m.rr*m.ff) + 1e-6)
}

// change is how much of a zone's detail is new, beyond noise and a change of
// contrast: 0 for none, 1 for all.
func (c comparison) change(z zone) float32 {
	m := c.sum(z)
	unexplained := m.dd - square(root(m.rr)-root(m.ff))/2 - 2*c.noise*m.pixels
	return unexplained / (m.rr + m.ff + 8*c.noise*m.pixels)
}

// intrusion is the worst difference in any cell of a zone, as a multiple of
// what a slight shift, the cell's own detail and noise account for.
func (c comparison) intrusion(z zone) (worst float32) {
	for _, cell := range z {
		m := &c.cells[cell]
		worst = max(worst, (m.dd-m.shifted())/(0.3*min(m.rr, m.ff)+(3*c.noise+0.0001)*m.pixels))
	}
	return worst
}

// stripes is the strength of differences that run right across the upper face,
// as those of a flickering screen do.
func (c comparison) stripes() float32 {
	const top, bottom, strip = 2, 42, 8
	var sum float32
	for y := top; y < bottom; y++ {
		var means [3]float32
		for i, from := range [...]int{1, (width - strip) / 2, width - strip - 1} {
			for x := from; x < from+strip; x++ {
				means[i] += c.difference(y*width+x) / strip
			}
		}
		if low, high := slices.Min(means[:]), slices.Max(means[:]); low*high > 0 {
			sum += min(low*low, high*high)
		}
	}
	return root(sum / (bottom - top))
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }
