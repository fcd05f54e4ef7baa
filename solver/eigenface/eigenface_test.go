package eigenface_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"mien/internal/dev/fixture"
	"mien/solver/eigenface"
	"mien/solver/vec"
)

const pixels = 120

// faces have a mean far from zero, and a spectrum that falls as that of real ones does.
func faces(count int) vec.Matrix {
	rng := fixture.Rand(1)
	directions := vec.Gaussian(pixels, pixels, rng)
	for i := range pixels {
		vec.Scale(directions.Row(i), 10/float32(i+1))
	}
	faces := vec.Mul(vec.Gaussian(count, pixels, rng), vec.NewFactor(directions))
	for i := range faces.Data {
		faces.Data[i] += 128
	}
	return faces
}

func TestEigenfacesAgreeWithAFullSVD(t *testing.T) {
	const count = 10
	data := faces(200)
	space := eigenface.Train(data, count, fixture.Rand(2))
	fixture.Equal(t, "the caller's faces are unchanged", slices.Equal(data.Data, faces(200).Data), true)

	var full stat.PC
	var exact mat.Dense
	full.PrincipalComponents(mat.NewDense(data.Rows, pixels, vec.Convert[float64](data.Data)), nil)
	full.VectorsTo(&exact)
	centred := vec.Convert[float64](data.Row(0))
	floats.Sub(centred, vec.Convert[float64](space.Mean))
	var want []float64
	for i := range count {
		direction := mat.Col(nil, i, &exact)
		cosine := floats.Dot(direction, vec.Convert[float64](space.Faces.Row(i)))
		fixture.Near(t, "cosine to the singular vector", math.Abs(cosine), 1, 1e-4)
		want = append(want, cosine*floats.Dot(direction, centred))
	}
	for i, got := range space.Project(data).Row(0) {
		fixture.Near(t, "coordinate", got, want[i]/floats.Norm(want, 2), 1e-3)
	}
}

func TestFewFacesGiveFewEigenfaces(t *testing.T) {
	space := eigenface.Train(faces(5), 80, fixture.Rand(2))
	fixture.Equal(t, "five finite Eigenfaces", space.Faces.Is(5, pixels), true)
	_, err := eigenface.New(space.Parameters, pixels+1)
	fixture.Says(t, err, "malformed")
}
