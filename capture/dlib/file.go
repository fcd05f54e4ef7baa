// Package dlib runs two of Davis King's public-domain dlib models in Go: the
// five-point landmark predictor and the face embedding network.
package dlib

import (
	"bytes"
	"encoding/binary"
	"math"
)

// A file is a model in dlib's serialisation. The caller has checked its
// SHA-256, so parsing cannot meet anything unexpected.
type file struct{ rest []byte }

// int reads a byte that holds the sign and the length, then the magnitude.
func (f *file) int() int {
	control := f.rest[0]
	length := int(control & 0x0f)
	value := 0
	for i := length; i > 0; i-- {
		value = value<<8 | int(f.rest[i])
	}
	f.rest = f.rest[1+length:]
	if control&0x80 != 0 {
		return -value
	}
	return value
}

func (f *file) float() float64 {
	mantissa, exponent := f.int(), f.int()
	return math.Ldexp(float64(mantissa), exponent)
}

// layer skips to the next layer of the given kind and returns its parameters.
func (f *file) layer(kind string) []float32 {
	_, f.rest, _ = bytes.Cut(f.rest, []byte(kind))
	if kind == fullyConnected {
		f.int() // outputs
		f.int() // inputs
	}
	f.int() // the tensor's version
	values := make([]float32, f.int()*f.int()*f.int()*f.int())
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(f.rest[4*i:]))
	}
	f.rest = f.rest[4*len(values):]
	return values
}

// The names under which dlib writes the layers that have parameters.
const (
	convolutional  = "con_4"
	affine         = "affine_"
	fullyConnected = "fc_2"
)
