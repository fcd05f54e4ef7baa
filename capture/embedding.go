package capture

import (
	"encoding/binary"
	"errors"
	"slices"

	"mien/solver/vec"
)

// An Embedding is a face as a point, or the sum of several. Its length is its recogniser's.
type Embedding []float32

// Add adds weight times other to e, which may be nil.
func (e *Embedding) Add(weight float64, other Embedding) {
	if *e == nil {
		*e = make(Embedding, len(other))
	}
	if len(*e) == len(other) {
		vec.AddScaled(*e, float32(weight), other)
	}
}

// Unit returns e at unit length.
func (e Embedding) Unit() Embedding {
	unit := slices.Clone(e)
	vec.Normalize(unit)
	return unit
}

// Cosine compares two embeddings of unit length. A missing one is unlike every other.
func (e Embedding) Cosine(other Embedding) float64 {
	if len(e) == 0 || len(e) != len(other) {
		return -1
	}
	return float64(vec.Dot(e, other))
}

// MarshalBinary encodes the values in little-endian order.
func (e Embedding) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []float32(e))
}

// UnmarshalBinary undoes MarshalBinary.
func (e *Embedding) UnmarshalBinary(data []byte) error {
	*e = make(Embedding, len(data)/4)
	if n, err := binary.Decode(data, binary.LittleEndian, []float32(*e)); err != nil || n != len(data) || !vec.Finite(*e) {
		return errors.New("malformed embedding")
	}
	return nil
}

// EmbedPicture averages the embeddings of a face and its mirror image, at unit length.
func EmbedPicture(recogniser Recogniser, crop Crop) Embedding {
	sum := recogniser.Embed(crop)
	sum.Add(1, recogniser.Embed(crop.Mirrored()))
	return sum.Unit()
}
