package vec

import "slices"

// A Matrix holds vectors of one length, one a row.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{rows, cols, make([]float32, rows*cols)}
}

// RowVector views x as a matrix of one row.
func RowVector(x []float32) Matrix { return Matrix{1, len(x), x} }

// Row returns a view of row i.
func (m Matrix) Row(i int) []float32 {
	return m.Data[i*m.Cols : (i+1)*m.Cols : (i+1)*m.Cols]
}

// Slice returns a view of the rows from i up to j.
func (m Matrix) Slice(i, j int) Matrix {
	return Matrix{j - i, m.Cols, m.Data[i*m.Cols : j*m.Cols : j*m.Cols]}
}

// Append adds a copy of row. An empty matrix takes on its length.
func (m *Matrix) Append(row []float32) {
	if m.Rows > 0 && len(row) != m.Cols {
		panic("vec: row does not fit the matrix")
	}
	*m = Matrix{m.Rows + 1, len(row), append(m.Data, row...)}
}

// Reset makes m a matrix of zeros, in its old memory if that is large enough.
func (m *Matrix) Reset(rows, cols int) {
	*m = Matrix{rows, cols, slices.Grow(m.Data[:0], rows*cols)[:rows*cols]}
	clear(m.Data)
}

// Transposed returns a copy of m with rows and columns exchanged.
func (m Matrix) Transposed() Matrix {
	t := NewMatrix(m.Cols, m.Rows)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			t.Data[j*t.Cols+i] = v
		}
	}
	return t
}

// Is reports whether m has the given shape and only finite values.
func (m Matrix) Is(rows, cols int) bool {
	return m.Rows == rows && m.Cols == cols && len(m.Data) == rows*cols && Finite(m.Data)
}
