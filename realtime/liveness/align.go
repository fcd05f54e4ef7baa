package liveness

import (
	"gonum.org/v1/gonum/mat"

	"mien/capture"
)

// Differences are summed over square cells.
const (
	cellSide     = 4
	cellsAcross  = width / cellSide
	cellsDown    = height / cellSide
	cellsInTotal = cellsAcross * cellsDown
)

// moments are sums of products over some pixels, of the reference r, its
// gradients x and y, the aligned frame f, and their difference d.
type moments struct{ xx, xy, yy, xd, yd, dd, rr, ff, pixels float32 }

func (m *moments) add(o *moments) {
	*m = moments{m.xx + o.xx, m.xy + o.xy, m.yy + o.yy, m.xd + o.xd, m.yd + o.yd, m.dd + o.dd, m.rr + o.rr, m.ff + o.ff, m.pixels + o.pixels}
}

// shifted is the part of the squared difference that a slight shift explains.
func (m *moments) shifted() float32 {
	stiffness := m.dd/4 + 1e-9 // the larger the difference, the less of it a shift may explain
	xx, yy := m.xx+stiffness, m.yy+stiffness
	return (m.xd*m.xd*yy - 2*m.xd*m.yd*m.xy + m.yd*m.yd*xx) / (xx*yy - m.xy*m.xy)
}

// A reference is a frame that later ones are aligned with, each from where the last ended.
type reference struct {
	*detail
	pose    capture.Similarity
	warp    warp
	aligned detail
	cells   [cellsInTotal]moments
	// noise is the squared difference that any pixel has.
	noise float32
}

func newReference(face *capture.Face) *reference {
	d := newDetail(face.Crop)
	return &reference{detail: d, pose: face.Pose, aligned: *d}
}

// align fits the warp to a frame by Gauss-Newton steps, and leaves in the
// cells what it does not explain.
func (r *reference) align(face *capture.Face) {
	const steps = 4
	frame := newDetail(face.Crop)
	for range steps {
		r.measure(frame)
		if !r.step() {
			break
		}
	}
	r.measure(frame)
	r.noise = noiseBetween(r.detail, &r.aligned)
}

// travel is how far the eyes have moved in the picture, for the face that was aligned last.
func (r *reference) travel(face *capture.Face) complex128 {
	const eyeRow, cropPixels = 17, 2
	now := face.Pose.Apply(capture.CropEyes + cropPixels*r.warp.at(width/2, eyeRow))
	return (r.pose.Inverse().Apply(now) - capture.CropEyes) / cropPixels
}

func (r *reference) measure(frame *detail) {
	r.warp.apply(&r.aligned, frame, r.detail)
	clear(r.cells[:])
	t, f := r.detail, &r.aligned
	for y := 1; y < height-1; y++ {
		for x := 1; x < width-1; x++ {
			i := y*width + x
			// The mean of both gradients converges in fewer steps than either.
			gx := (t[i+1] - t[i-1] + f[i+1] - f[i-1]) / 4
			gy := (t[i+width] - t[i-width] + f[i+width] - f[i-width]) / 4
			d, c := t[i]-f[i], &r.cells[y/cellSide*cellsAcross+x/cellSide]
			c.xx, c.xy, c.yy = c.xx+gx*gx, c.xy+gx*gy, c.yy+gy*gy
			c.xd, c.yd, c.dd = c.xd+gx*d, c.yd+gy*d, c.dd+d*d
			c.rr, c.ff, c.pixels = c.rr+t[i]*t[i], c.ff+f[i]*f[i], c.pixels+1
		}
	}
}

// cellBasis holds each term's mean over each cell.
var cellBasis = func() (means [cellsInTotal][terms]float64) {
	for term := range terms {
		for i, value := range basis.Row(term) {
			means[i/width/cellSide*cellsAcross+i%width/cellSide][term] += float64(value) / (cellSide * cellSide)
		}
	}
	return means
}()

// step improves the warp, and reports whether it moved enough to try again.
func (r *reference) step() (moved bool) {
	const n = 2 * terms
	var normal [n * n]float64
	var gradient [n]float64
	for _, cell := range frameOfFace {
		c, b := &r.cells[cell], &cellBasis[cell]
		// Cells that do not fit count little, and strong edges no more than weak ones.
		weight := float64(1 / (c.dd + 0.05*(c.rr+c.ff) + 16*square(float32(0.004))))
		xx, xy, yy := weight*float64(c.xx), weight*float64(c.xy), weight*float64(c.yy)
		for i, bi := range b {
			gradient[i] += bi * weight * float64(c.xd)
			gradient[terms+i] += bi * weight * float64(c.yd)
			for j, bj := range b {
				normal[i*n+j] += bi * bj * xx
				normal[i*n+terms+j] += bi * bj * xy
				normal[(terms+i)*n+terms+j] += bi * bj * yy
			}
		}
	}
	for i := range n {
		const damping, pull = 0.3, 0.05 // pull keeps a term that nothing shows near zero
		value := [2]float32{r.warp.across[i%terms], r.warp.down[i%terms]}[i/terms]
		normal[i*n+i] += damping + pull
		gradient[i] -= pull * float64(value)
	}
	var factors mat.Cholesky
	var change mat.VecDense
	if !factors.Factorize(mat.NewSymDense(n, normal[:])) || factors.SolveVecTo(&change, mat.NewVecDense(n, gradient[:])) != nil {
		return false
	}
	for i := range terms {
		r.warp.across[i] += float32(change.AtVec(i))
		r.warp.down[i] += float32(change.AtVec(terms + i))
	}
	return change.Norm(2) > 0.3
}
