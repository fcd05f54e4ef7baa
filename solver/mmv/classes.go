package mmv

import "mien/solver/vec"

// Classes is a dictionary whose atoms belong to people.
type Classes struct {
	*Dictionary
	classOf []int
	count   int
}

// NewClasses joins the atoms of each class.
func NewClasses(classes []vec.Matrix) *Classes {
	var atoms vec.Matrix
	var classOf []int
	for class, own := range classes {
		for i := range own.Rows {
			atoms.Append(own.Row(i))
			classOf = append(classOf, class)
		}
	}
	return &Classes{NewDictionary(atoms), classOf, len(classes)}
}

// Shares returns one less each class's residual, and 0 for a class that does
// no better than nothing. The largest names the person.
func (c *Classes) Shares(frames vec.Matrix, s Solution) []float64 {
	shares := c.Residuals(frames, s, c.classOf, c.count)
	for i, residual := range shares {
		shares[i] = max(1-residual, 0)
	}
	return shares
}
