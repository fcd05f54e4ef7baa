package vec

import "math/rand/v2"

// Gaussian returns a matrix of independent standard normal values.
func Gaussian(rows, cols int, rng *rand.Rand) Matrix {
	m := NewMatrix(rows, cols)
	for i := range m.Data {
		m.Data[i] = float32(rng.NormFloat64())
	}
	return m
}
