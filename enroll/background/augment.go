package background

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"mien/capture"
)

// A disguise stands in for another session: another alignment, lens and light.
// Training data has few real ones.
type disguise struct {
	move        capture.Similarity
	blur, noise float32
	// The light is brighter towards slope, and around a spot.
	slope, spot capture.Point
	glow        float64
}

func newDisguise(rng *rand.Rand) disguise {
	normal := func(deviation float64) complex128 {
		return complex(deviation*rng.NormFloat64(), deviation*rng.NormFloat64())
	}
	move := capture.About(capture.CropCentre, math.Exp(0.03*rng.NormFloat64()), 0.03*rng.NormFloat64())
	move.Shift += normal(1.5)
	return disguise{
		move:  move,
		blur:  max(0, 0.5*rng.Float32()-0.2),
		noise: max(0, 6*rng.Float32()-2),
		slope: normal(0.75),
		spot:  normal(0.35),
		glow:  0.45 * rng.NormFloat64(),
	}
}

// apply returns some views of a disguised crop, from the given one on.
func (d disguise) apply(crop capture.Crop, first, count int, rng *rand.Rand) (views []*capture.Patch) {
	crop = crop.Moved(d.move)
	for i := first; i < first+count; i++ {
		view := crop.View(i)
		d.relight(view, i%2 == 1)
		d.degrade(view, rng)
		views = append(views, view)
	}
	return views
}

func (d disguise) relight(patch *capture.Patch, mirrored bool) {
	for i := range patch {
		at := complex(float64(i%capture.PatchWidth)/capture.PatchWidth-0.5, float64(i/capture.PatchWidth)/capture.PatchHeight-0.5)
		if mirrored {
			at = -cmplx.Conj(at)
		}
		away := at - d.spot
		nearness := 1 / (1 + 16*(real(away)*real(away)+imag(away)*imag(away)))
		const headroom = 0.6 // so that little burns out
		patch[i] *= float32(headroom * math.Exp(real(at*d.slope)+d.glow*nearness))
	}
}

func (d disguise) degrade(patch *capture.Patch, rng *rand.Rand) {
	const width = capture.PatchWidth
	sharp := *patch
	for i := width; i < len(patch)-width; i++ {
		if x := i % width; x > 0 && x < width-1 {
			patch[i] += d.blur * (sharp[i-1] + sharp[i+1] + sharp[i-width] + sharp[i+width] - 4*sharp[i]) / 2
		}
	}
	for i := range patch {
		patch[i] += d.noise * float32(rng.NormFloat64())
	}
}
