package gmm

import (
	"math"

	"mien/solver/vec"
)

// Relevance is the number of vectors at which MAP adaptation moves a mean halfway to theirs.
const Relevance = 12

// Centred are statistics taken about a model's means, in its standard
// deviations: Sums is (F - N*mu) / sigma.
type Centred struct {
	Counts, Sums []float32
}

// Centre expresses s relative to the model.
func (m *Model) Centre(s Stats) Centred {
	centred := Centred{make([]float32, len(s.Counts)), make([]float32, len(s.Sums))}
	for c, count := range s.Counts {
		centred.Counts[c] = float32(count)
		for i := c * m.Dim(); i < (c+1)*m.Dim(); i++ {
			centred.Sums[i] = float32(s.Sums[i]-count*float64(m.Means.Data[i])) / m.deviation[i]
		}
	}
	return centred
}

// Without returns the statistics as they would be if the means were moved by offset.
func (s Centred) Without(offset []float32) Centred {
	rest := Centred{s.Counts, make([]float32, len(s.Sums))}
	dim := len(s.Sums) / len(s.Counts)
	for c, count := range s.Counts {
		for i := c * dim; i < (c+1)*dim; i++ {
			rest.Sums[i] = s.Sums[i] - count*offset[i]
		}
	}
	return rest
}

// Pool returns the statistics of several sessions together.
func Pool(sessions []Centred) Centred {
	pooled := Centred{make([]float32, len(sessions[0].Counts)), make([]float32, len(sessions[0].Sums))}
	for _, session := range sessions {
		vec.AddScaled(pooled.Counts, 1, session.Counts)
		vec.AddScaled(pooled.Sums, 1, session.Sums)
	}
	return pooled
}

// MAP returns how far MAP adaptation moves the means, in standard deviations.
func (s Centred) MAP() []float32 {
	offset := make([]float32, len(s.Sums))
	dim := len(s.Sums) / len(s.Counts)
	for c, count := range s.Counts {
		vec.AddScaled(offset[c*dim:], 1/(count+Relevance), s.Sums[c*dim:][:dim])
	}
	return offset
}

// LikelihoodRatio is the mean log ratio, for one vector, between the model
// with its means moved by offset and the model itself. The vectors keep the
// alignment that they have to the latter.
func (s Centred) LikelihoodRatio(offset []float32) float64 {
	dim := len(s.Sums) / len(s.Counts)
	sum, vectors := vec.Dot(offset, s.Sums), float32(0)
	for c, count := range s.Counts {
		part := offset[c*dim:][:dim]
		sum, vectors = sum-count*vec.Dot(part, part)/2, vectors+count
	}
	return float64(sum / vectors)
}

// MeanShifted turns an offset into the mean-shifted supervector, in place: each
// component is weighted by the root of its weight, and the whole has unit length.
func (m *Model) MeanShifted(offset []float32) []float32 {
	for c, weight := range m.Weights {
		vec.Scale(offset[c*m.Dim():][:m.Dim()], float32(math.Sqrt(float64(weight))))
	}
	vec.Normalize(offset)
	return offset
}

// MeanSupervector is MeanShifted with the model's own means left in.
func (m *Model) MeanSupervector(offset []float32) []float32 {
	for i, mean := range m.Means.Data {
		offset[i] += mean / m.deviation[i]
	}
	return m.MeanShifted(offset)
}
