package vec

// A tile is the part of a product that fits in the vector registers.
const (
	tileRows = 6
	tileCols = 16
)

// A Factor is the right-hand side of a matrix product, laid out once in strips
// of tileCols columns so that every product streams through it.
type Factor struct {
	rows, cols int
	strips     []float32
}

// NewFactor prepares b as a right-hand side.
func NewFactor(b Matrix) *Factor {
	f := emptyFactor(b.Rows, b.Cols)
	for i := range b.Rows {
		for j := 0; j < b.Cols; j += tileCols {
			copy(f.strip(j)[i*tileCols:][:tileCols], b.Row(i)[j:])
		}
	}
	return f
}

// NewTransposedFactor prepares the transpose of b, so that a product holds
// the inner products with b's rows.
func NewTransposedFactor(b Matrix) *Factor {
	f := emptyFactor(b.Cols, b.Rows)
	for j := range b.Rows {
		column := f.strip(j)[j%tileCols:]
		for i, v := range b.Row(j) {
			column[i*tileCols] = v
		}
	}
	return f
}

func emptyFactor(rows, cols int) *Factor {
	padded := (cols + tileCols - 1) / tileCols * tileCols
	return &Factor{rows, cols, make([]float32, rows*padded)}
}

// strip returns the strip that holds the given column.
func (f *Factor) strip(column int) []float32 {
	size := f.rows * tileCols
	return f.strips[column/tileCols*size:][:size]
}

// Mul returns the product of a and b.
func Mul(a Matrix, b *Factor) Matrix {
	product := NewMatrix(a.Rows, b.cols)
	MulAdd(product, a, b)
	return product
}

// MulAdd adds the product of a and b to dst.
func MulAdd(dst, a Matrix, b *Factor) {
	if a.Cols != b.rows || dst.Rows != a.Rows || dst.Cols != b.cols {
		panic("vec: shapes do not match")
	}
	if a.Cols == 0 {
		return
	}
	// A band of a's rows stays in the second-level cache while the strips pass.
	const cachedValues = 32 << 10
	band := max(4, cachedValues/a.Cols/tileRows) * tileRows
	for top := 0; top < a.Rows; top += band {
		for j := 0; j < b.cols; j += tileCols {
			for i := top; i < min(top+band, a.Rows); i += tileRows {
				rows := min(tileRows, a.Rows-i)
				addTile(dst.Slice(i, i+rows), j, a.Slice(i, i+rows), b.strip(j))
			}
		}
	}
}

// addTile adds the product of a and one strip to dst, from the given column on.
func addTile(dst Matrix, column int, a Matrix, strip []float32) {
	if a.Rows == tileRows && column+tileCols <= dst.Cols {
		multiplyTile(dst.Data[column:], dst.Cols, a, strip)
		return
	}
	var edge [tileRows * tileCols]float32
	multiplyTile(edge[:], tileCols, a, strip)
	for i := range a.Rows {
		AddScaled(dst.Row(i)[column:], 1, edge[i*tileCols:][:min(tileCols, dst.Cols-column)])
	}
}

// multiplyTile needs room for a whole tile in dst, however few rows a has.
func multiplyTile(dst []float32, stride int, a Matrix, strip []float32) {
	if !accelerated {
		tilePortable(dst, stride, a, strip)
		return
	}
	var offsets [tileRows]int // in bytes; rows that a lacks repeat its first
	for i := range a.Rows {
		offsets[i] = 4 * i * a.Cols
	}
	tile(&dst[0], 4*stride, &a.Data[0], &offsets, &strip[0], a.Cols)
}

func tilePortable(dst []float32, stride int, a Matrix, strip []float32) {
	for i := range a.Rows {
		for j := 0; j < tileCols; j += 4 {
			var s0, s1, s2, s3 float32
			for k, v := range a.Row(i) {
				b := (*[4]float32)(strip[k*tileCols+j:])
				s0, s1, s2, s3 = s0+v*b[0], s1+v*b[1], s2+v*b[2], s3+v*b[3]
			}
			addScaledPortable(dst[i*stride+j:], 1, []float32{s0, s1, s2, s3})
		}
	}
}
