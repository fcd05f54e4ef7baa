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
	if a.Cols != b.rows || dst.Rows != a.Rows {
		panic("vec: shapes do not match")
	}
	MulAddRuns(dst, a, b)
}

// MulAddRuns is MulAdd for a b that is several rows of a deep: row i of the
// product comes from the run of rows that starts at row i. It is a convolution.
func MulAddRuns(dst, a Matrix, b *Factor) {
	if dst.Rows == 0 || b.rows == 0 {
		return
	}
	if dst.Cols != b.cols || (dst.Rows-1)*a.Cols+b.rows > len(a.Data) {
		panic("vec: shapes do not match")
	}
	// A band of a's rows stays in the second-level cache while the strips pass.
	const cachedValues = 32 << 10
	band := max(4, cachedValues/a.Cols/tileRows) * tileRows
	for top := 0; top < dst.Rows; top += band {
		for j := 0; j < b.cols; j += tileCols {
			strip := b.strip(j)
			for i := top; i < min(top+band, dst.Rows); i += tileRows {
				t := tileOf{a.Data[i*a.Cols:], a.Cols, min(tileRows, dst.Rows-i), strip}
				if t.rows == tileRows && j+tileCols <= dst.Cols {
					t.addTo(dst.Data[i*dst.Cols+j:], dst.Cols)
				} else {
					t.addToEdge(dst.Data[i*dst.Cols+j:], dst.Cols, min(tileCols, dst.Cols-j))
				}
			}
		}
	}
}

// A tileOf names the operands of one tile.
type tileOf struct {
	a            []float32
	stride, rows int
	strip        []float32
}

func (t *tileOf) addToEdge(dst []float32, stride, cols int) {
	var whole [tileRows * tileCols]float32
	t.addTo(whole[:], tileCols)
	for i := range t.rows {
		AddScaled(dst[i*stride:], 1, whole[i*tileCols:][:cols])
	}
}

// addTo needs room for a whole tile in dst, however few rows t has.
func (t *tileOf) addTo(dst []float32, stride int) {
	if !accelerated {
		t.addPortably(dst, stride)
		return
	}
	var offsets [tileRows]int // in bytes; rows that are lacking repeat the first
	for i := range t.rows {
		offsets[i] = 4 * i * t.stride
	}
	tile(&dst[0], 4*stride, &t.a[0], &offsets, &t.strip[0], len(t.strip)/tileCols)
}

func (t *tileOf) addPortably(dst []float32, stride int) {
	for i := range t.rows {
		for j := 0; j < tileCols; j += 4 {
			var s0, s1, s2, s3 float32
			for k, v := range t.a[i*t.stride:][:len(t.strip)/tileCols] {
				b := (*[4]float32)(t.strip[k*tileCols+j:])
				s0, s1, s2, s3 = s0+v*b[0], s1+v*b[1], s2+v*b[2], s3+v*b[3]
			}
			addScaledPortable(dst[i*stride+j:], 1, []float32{s0, s1, s2, s3})
		}
	}
}
