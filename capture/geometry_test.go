package capture_test

import (
	"math"
	"math/cmplx"
	"testing"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func samePoint(t *testing.T, what string, got, want capture.Point) {
	t.Helper()
	fixture.Near(t, what, cmplx.Abs(got-want), 0, 1e-9)
}

func TestSimilarities(t *testing.T) {
	const p = 7 - 2i
	s, other := capture.About(1+1i, 2, math.Pi/2), capture.About(5, 0.3, -1)
	samePoint(t, "the centre", s.Apply(1+1i), 1+1i)
	samePoint(t, "a quarter turn, doubled", s.Apply(2+1i), 1+3i)
	samePoint(t, "the inverse", s.Inverse().Apply(s.Apply(p)), p)
	samePoint(t, "one after another", s.After(other).Apply(p), s.Apply(other.Apply(p)))
	a := other.Affine()
	samePoint(t, "the affine form", complex(a[0]*real(p)+a[1]*imag(p)+a[2], a[3]*real(p)+a[4]*imag(p)+a[5]), other.Apply(p))
}

func TestLandmarksGiveThePoseBack(t *testing.T) {
	planted := capture.About(300+40i, 1.7, 0.4)
	moved := capture.CropLandmarks.Moved(planted)
	samePoint(t, "turn", moved.Pose().Turn, planted.Turn)
	samePoint(t, "shift", moved.Pose().Shift, planted.Shift)
	found := capture.Detection{Pose: moved.Pose()}
	fixture.Near(t, "eye distance", found.EyeDistance(), planted.Scale()*capture.CropEyeDistance, 1e-9)
	fixture.Near(t, "the crop's eye distance", cmplx.Abs(capture.CropLandmarks[1]-capture.CropLandmarks[0]), capture.CropEyeDistance, 0.1)
}

func TestOntoLeavesTheLeastSquares(t *testing.T) {
	rng, target := fixture.Rand(1), capture.CropLandmarks
	for i := range target {
		target[i] += complex(5*rng.NormFloat64(), 5*rng.NormFloat64())
	}
	var alongShift, alongTurn complex128
	for i, p := range capture.CropLandmarks.Moved(capture.CropLandmarks.Onto(target)) {
		alongShift += p - target[i]
		alongTurn += (p - target[i]) * cmplx.Conj(capture.CropLandmarks[i])
	}
	samePoint(t, "gradient along the shift", alongShift, 0)
	samePoint(t, "gradient along the turn", alongTurn, 0)
}
