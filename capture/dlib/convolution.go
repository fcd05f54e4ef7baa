package dlib

import "mien/solver/vec"

// A convolution includes the affine layer that follows it in the network.
type convolution interface {
	apply(dst, src *tensor, scratch *[2]vec.Matrix)
}

// A direct convolution lays the input's windows out as rows, a cacheful at a
// time, and multiplies them by the filters.
type direct struct {
	size, stride int
	filters      *vec.Factor // one column a filter, ordered by y, x and channel
	bias         []float32
}

func (f *file) convolution(size, stride int) convolution {
	weights, scaleAndShift := f.layer(convolutional), f.layer(affine)
	outputs := len(scaleAndShift) / 2
	scale, bias := scaleAndShift[:outputs], scaleAndShift[outputs:]

	filters := vec.NewMatrix(outputs, len(weights)/outputs-1)
	taps := size * size
	channels := filters.Cols / taps
	for output := range outputs {
		for i, weight := range weights[output*filters.Cols:][:filters.Cols] {
			filters.Row(output)[i%taps*channels+i/taps] = scale[output] * weight
		}
		bias[output] += scale[output] * weights[len(filters.Data)+output]
	}
	// The last layers are so small that reading twice the weights would cost more than it saves.
	if stride == 1 && outputs < 256 {
		return newWinograd(filters, bias)
	}
	return &direct{size, stride, vec.NewTransposedFactor(filters), bias}
}

func (c *direct) apply(dst, src *tensor, scratch *[2]vec.Matrix) {
	const batch = 48
	windows, padding := &scratch[0], 0
	if c.stride == 1 {
		padding = c.size / 2
	}
	dst.fill((src.side+2*padding-c.size)/c.stride+1, c.bias)
	for start := 0; start < dst.Rows; start += batch {
		outputs := dst.Slice(start, min(start+batch, dst.Rows))
		windows.Reset(outputs.Rows, c.size*c.size*src.Cols)
		for i := range outputs.Rows {
			x, y := (start+i)%dst.side, (start+i)/dst.side
			c.window(windows.Row(i), src, x*c.stride-padding, y*c.stride-padding)
		}
		vec.MulAdd(outputs, *windows, c.filters)
	}
}

// window copies the part of the window at (left, top) that lies inside src.
func (c *direct) window(dst []float32, src *tensor, left, top int) {
	from, to := max(left, 0), min(left+c.size, src.side)
	for y := max(top, 0); y < min(top+c.size, src.side); y++ {
		line := src.Data[(y*src.side+from)*src.Cols : (y*src.side+to)*src.Cols]
		copy(dst[((y-top)*c.size+from-left)*src.Cols:], line)
	}
}
