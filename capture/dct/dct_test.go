package dct

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"mien/capture"
	"mien/internal/dev/fixture"
	"mien/solver/vec"
)

// zigZag is JPEG's order, as horizontal and vertical frequencies.
var zigZag = [15][2]float64{{0, 0}, {1, 0}, {0, 1}, {0, 2}, {1, 1}, {2, 0}, {3, 0}, {2, 1}, {1, 2}, {0, 3}, {0, 4}, {1, 3}, {2, 2}, {3, 1}, {4, 0}}

// coefficient is the DCT-II by its definition, but for a factor that standardising removes.
func coefficient(face *capture.Patch, column, row, k int) (sum float64) {
	column, row = min(max(column, 0), 10), min(max(row, 0), 11)
	for y := range 8 {
		for x := range 8 {
			sum += float64(face[(4*row+y)*51+4*column+x]) *
				math.Cos(math.Pi*float64(2*x+1)*zigZag[k][0]/16) * math.Cos(math.Pi*float64(2*y+1)*zigZag[k][1]/16)
		}
	}
	return sum
}

func definition(face *capture.Patch, x, y int) (feature []float64) {
	for k := range 3 {
		feature = append(feature, coefficient(face, x+1, y, k)-coefficient(face, x-1, y, k), coefficient(face, x, y+1, k)-coefficient(face, x, y-1, k))
	}
	for k := 3; k < 15; k++ {
		feature = append(feature, coefficient(face, x, y, k))
	}
	return append(feature, float64(x), float64(y))
}

func TestFeaturesFollowTheDefinition(t *testing.T) {
	faces := []*capture.Patch{fixture.Crop(1, 0).Patch(), fixture.Crop(2, 0).Patch()}
	var got vec.Matrix
	if !new(Extractor).Extract(&got, faces...) || !got.Is(2*132, 20) {
		t.Fatalf("got %d by %d features", got.Rows, got.Cols)
	}
	for i, face := range faces {
		var equalized capture.Patch
		face.Equalize(&equalized)
		var columns [20][]float64
		for block := range 132 {
			for d, v := range definition(&equalized, block%11, block/11) {
				columns[d] = append(columns[d], v)
			}
		}
		for d, column := range columns {
			mean, deviation := stat.PopMeanStdDev(column, nil)
			for block, v := range column {
				fixture.Near(t, fmt.Sprintf("face %d, block %d, value %d", i, block, d), got.Row(132*i + block)[d], (v-mean)/deviation, 1e-3)
			}
		}
	}
}

func TestBlankFaceHasOnlyPositions(t *testing.T) {
	var got vec.Matrix
	new(Extractor).Extract(&got, new(capture.Patch))
	for block := range Blocks {
		fixture.Near(t, "texture", vec.Norm(got.Row(block)[:Dim-2]), 0, 0.01)
	}
}

func TestFaceThatIsNotFiniteIsRefused(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		if new(Extractor).Extract(new(vec.Matrix), &capture.Patch{capture.PatchPixels - 1: float32(bad)}) {
			t.Errorf("a face with %v has features", bad)
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	var extractor Extractor
	var features vec.Matrix
	face := fixture.Crop(1, 0).Patch()
	for b.Loop() {
		extractor.Extract(&features, face)
	}
}
