package l1

import "mien/solver/vec"

// A Dictionary is a set of atoms prepared for solving. It is immutable, so
// goroutines may share it.
type Dictionary struct {
	atoms vec.Matrix
	norms []float32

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
		d.steps[j] = vec.Quantize(d.coarse[j*atoms.Cols:], atom)
		vec.AddScaled(d.axis, 1/float32(atoms.Rows), atom)
	}
	if energy := vec.Dot(d.norms, d.norms); energy > 0 {
		const least = 1e-3 // copies of one atom have none, and descent divides by it
		d.spread = max(least, 1-vec.Dot(d.axis, d.axis)*float32(atoms.Rows)/energy)
	}
	vec.Normalize(d.axis)
	return d
}

// ceiling bounds the magnitude of atom j's inner product with r, whose norm is
// given, from the coarse copy alone.
func (d *Dictionary) ceiling(j int, r []float32, norm float32) float32 {
	// Rounding errors are uniform within a step, so their inner product with r
	// has a standard deviation of norm/sqrt(12) steps. Allow five of those.
	const allowance = 1.45
	return d.steps[j] * (abs(vec.DotInt8(d.coarse[j*len(r):][:len(r)], r)) + allowance*norm)
}
