package l1

import "mien/solver/vec"

// A Dictionary is a set of atoms prepared for solving. It is immutable, so
// goroutines may share it.
type Dictionary struct {
	atoms   vec.Matrix
	norms   []float32
	longest float32 // the largest norm

	// Atom j is about steps[j] times row j of coarse, which is a quarter of
	// the memory to pass over.
	coarse []int8
	steps  []float32

	axis   []float32 // the direction of the mean atom
	spread float32   // the share of the atoms' energy that their mean leaves out
}

// NewDictionary prepares atoms, one a row and of any length. It keeps the
// matrix, which must not change afterwards.
func NewDictionary(atoms vec.Matrix) *Dictionary {
	d := &Dictionary{
		atoms:  atoms,
		norms:  make([]float32, atoms.Rows),
		coarse: make([]int8, len(atoms.Data)),
		steps:  make([]float32, atoms.Rows),
		axis:   make([]float32, atoms.Cols),
		spread: 1,
	}
	for j := range atoms.Rows {
		atom := atoms.Row(j)
		d.norms[j] = vec.Norm(atom)
		d.longest = max(d.longest, d.norms[j])
		d.steps[j] = vec.Quantize(d.coarse[j*atoms.Cols:], atom)
		vec.AddScaled(d.axis, 1/float32(atoms.Rows), atom)
	}
	if energy := vec.Dot(d.norms, d.norms); energy > 0 {
		// A few atoms lie close to their mean without being alike, and copies
		// of one atom would leave descent nothing to divide by.
		rows := float32(atoms.Rows)
		d.spread = min(1, max(1-vec.Dot(d.axis, d.axis)*rows/energy+4/rows, 0.01))
	}
	vec.Normalize(d.axis)
	return d
}

func (d *Dictionary) fits(y []float32) bool { return d.atoms.Rows == 0 || d.atoms.Cols == len(y) }

// A sketch is a vector at the precision of the coarse atoms.
type sketch struct {
	coarse     []int8
	step, norm float32
}

func (k *sketch) set(x []float32) {
	k.coarse = zeros(k.coarse, len(x))
	k.step, k.norm = vec.Quantize(k.coarse, x), vec.Norm(x)
}

// ceiling bounds the magnitude of atom j's inner product with a vector, from
// the coarse copies alone.
func (d *Dictionary) ceiling(j int, k *sketch) float32 {
	size := len(k.coarse)
	estimate := d.steps[j] * k.step * float32(vec.DotBytes(d.coarse[j*size:][:size], k.coarse))
	// Rounding errors are uniform within a step, so their inner product with a
	// unit vector has a standard deviation of 1/√12 steps. Allow five of those.
	const allowance = 1.45
	return abs(estimate) + allowance*(d.steps[j]*k.norm+k.step*d.norms[j])
}
