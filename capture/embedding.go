package capture

import (
	"encoding/binary"
	"errors"

	"mien/solver/vec"
)

// An Embedding is a face as a point, or the sum of several.
type Embedding [128]float32

// Add adds weight times other to e.
func (e *Embedding) Add(weight float64, other *Embedding) {
	vec.AddScaled(e[:], float32(weight), other[:])
}

// Scaled returns e times a weight.
func (e *Embedding) Scaled(weight float64) *Embedding {
	scaled := new(Embedding)
	scaled.Add(weight, e)
	return scaled
}

// Unit returns e at unit length.
func (e *Embedding) Unit() Embedding {
	unit := *e
	vec.Normalize(unit[:])
	return unit
}

// Cosine compares two embeddings of unit length.
func (e *Embedding) Cosine(other *Embedding) float64 { return float64(vec.Dot(e[:], other[:])) }

// MarshalBinary encodes the values in little-endian order.
func (e Embedding) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, e[:])
}

// UnmarshalBinary undoes MarshalBinary.
func (e *Embedding) UnmarshalBinary(data []byte) error {
	if n, err := binary.Decode(data, binary.LittleEndian, e[:]); err != nil || n != len(data) || !vec.Finite(e[:]) {
		return errors.New("malformed embedding")
	}
	return nil
}

// EmbedPicture averages the embeddings of a face and its mirror image, at unit length.
func EmbedPicture(embedder Embedder, crop Crop) Embedding {
	sum, mirrored := embedder.Embed(crop), embedder.Embed(crop.Mirrored())
	sum.Add(1, &mirrored)
	return sum.Unit()
}
