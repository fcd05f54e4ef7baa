package l1

import (
	"math"
	"slices"

	"mien/solver/vec"
)

// A Dictionary is a set of atoms prepared for solving. It is immutable, so
// goroutines may share it.
type Dictionary struct {
	size    int
	exact   vec.Matrix // empty if the coarse atoms are all there is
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
	d := NewRoundedDictionary(atoms.Rows, atoms.Cols, atoms.Row)
	d.exact = atoms
	for j := range atoms.Rows {
		d.norms[j] = vec.Norm(atoms.Row(j))
	}
	d.longest = slices.Max(append([]float32{0}, d.norms...))
	return d
}

// NewRoundedDictionary is the dictionary of atoms rounded to eight bits a
// value, in a fifth of the memory. It asks for each atom once, in order.
func NewRoundedDictionary(count, size int, atom func(j int) []float32) *Dictionary {
	d := &Dictionary{
		size:   size,
		norms:  make([]float32, count),
		coarse: make([]int8, count*size),
		steps:  make([]float32, count),
		axis:   make([]float32, size),
		spread: 1,
	}
	for j := range count {
		codes := d.codes(j)
		d.steps[j] = vec.Quantize(codes, atom(j))
		d.norms[j] = d.steps[j] * float32(math.Sqrt(float64(vec.DotBytes(codes, codes))))
		d.longest = max(d.longest, d.norms[j])
		vec.AddScaledInt8(d.axis, d.steps[j]/float32(count), codes)
	}
	if energy := vec.Dot(d.norms, d.norms); energy > 0 {
		// A few atoms lie close to their mean without being alike, and copies
		// of one atom would leave descent nothing to divide by.
		rows := float32(count)
		d.spread = min(1, max(1-vec.Dot(d.axis, d.axis)*rows/energy+4/rows, 0.01))
	}
	vec.Normalize(d.axis)
	return d
}

// Len is the number of atoms.
func (d *Dictionary) Len() int { return len(d.norms) }

// Atom returns atom j, which must not be changed.
func (d *Dictionary) Atom(j int) []float32 {
	if d.exact.Rows > 0 {
		return d.exact.Row(j)
	}
	atom := make([]float32, d.size)
	vec.AddScaledInt8(atom, d.steps[j], d.codes(j))
	return atom
}

func (d *Dictionary) codes(j int) []int8 { return d.coarse[j*d.size:][:d.size] }

func (d *Dictionary) fits(y []float32) bool { return d.Len() == 0 || d.size == len(y) }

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
	estimate := d.steps[j] * k.step * float32(vec.DotBytes(d.codes(j), k.coarse))
	// Rounding errors are uniform within a step, so their inner product with a
	// unit vector has a standard deviation of 1/√12 steps. Allow five of those.
	const allowance = 1.45
	return abs(estimate) + allowance*(d.steps[j]*k.norm+k.step*d.norms[j])
}
