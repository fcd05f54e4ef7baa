package liveness

import (
	"math"
	"slices"
)

// What follows measures what the warp has left unexplained.

// noiseBetween goes by the quieter cells of the face.
func noiseBetween(a, b *detail) float32 {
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

func (r *reference) difference(i int) float32 { return r.detail[i] - r.aligned[i] }

func (r *reference) sum(z zone) (m moments) {
	for _, cell := range z {
		m.add(&r.cells[cell])
	}
	return m
}

// fit is the correlation over the whole face.
func (r *reference) fit() float32 {
	m := r.sum(wholeFace)
	return (m.rr + m.ff - m.dd) / (2*root(m.rr*m.ff) + 1e-6)
}

// change is how much of a zone's detail is new, beyond noise and a change of
// contrast: 0 for none, 1 for all.
func (r *reference) change(z zone) float64 {
	m := r.sum(z)
	unexplained := m.dd - square(root(m.rr)-root(m.ff))/2 - 2*r.noise*m.pixels
	return float64(unexplained / (m.rr + m.ff + 8*r.noise*m.pixels))
}

// intrusion is the worst difference in any cell of a zone, as a multiple of
// what a slight shift, the cell's own detail and noise account for.
func (r *reference) intrusion(z zone) (worst float64) {
	for _, cell := range z {
		m := &r.cells[cell]
		worst = max(worst, float64((m.dd-m.shifted())/(0.3*min(m.rr, m.ff)+(3*r.noise+0.0001)*m.pixels)))
	}
	return worst
}

// changes is that of each side of a feature.
func (r *reference) changes(f feature) [2]float64 {
	return [2]float64{r.change(f.sides[0]), r.change(f.sides[1])}
}

// symmetry is how far the difference at a feature is its own mirror image, about
// whichever axis suits a head that is slightly turned.
func (r *reference) symmetry(f feature) (best float64) {
	const sway = 4
	for shift := -sway; shift <= sway; shift++ {
		var product, energy float32
		for i := range f.pixels {
			a, b := r.difference(i+shift), r.difference(i+shift+width-1-2*(i%width))
			product, energy = product+a*b, energy+a*a
		}
		best = max(best, float64(product/(energy+1e-9)))
	}
	return best
}

// step is how much a feature differs between two frames, as a share of its detail.
func (f feature) step(a, b *detail) float64 {
	var difference, energy float32
	for i := range f.pixels {
		difference, energy = difference+square(a[i]-b[i]), energy+square(a[i])+square(b[i])
	}
	return float64(difference / (energy + 1e-9))
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }
