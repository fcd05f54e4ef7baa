package lab

import (
	"math"
	"math/rand/v2"
	"slices"

	"mien/capture"
	"mien/capture/bundle"
	"mien/solver/logistic"
)

// fitCover parts the enrolled faces from the same ones behind simulated masks.
// Its threshold takes one bare face in a thousand for a covered one.
func (l *Lab) fitCover(sheets []cueSheet, studios []studio) (bundle.Cover, error) {
	members := slices.Concat(studios...)
	for _, sheet := range sheets {
		members = append(members, sheet.gallery...)
	}
	var bare, masked [][]float64
	rng := rand.New(rand.NewPCG(8, 8))
	for _, m := range members {
		for _, sample := range m.record.Samples {
			crop, err := capture.DecodeCrop(sample.Crop)
			if err != nil {
				return bundle.Cover{}, err
			}
			flatness, tint := crop.CoverSigns()
			bare = append(bare, []float64{flatness, tint})
			drawMask(crop, rng)
			flatness, tint = crop.CoverSigns()
			masked = append(masked, []float64{flatness, tint})
		}
	}
	model := logistic.Train(masked, bare)
	cover := bundle.Cover{Flatness: rounded(model.Weights[0]), Tint: rounded(model.Weights[1])}
	var scores []float64
	for _, signs := range bare {
		scores = append(scores, cover.Score(signs[0], signs[1]))
	}
	slices.Sort(scores)
	cover.Bias = -rounded(scores[len(scores)*999/1000])
	return cover, nil
}

// drawMask covers nose and mouth with pleated cloth of any colour, or grey.
func drawMask(crop capture.Crop, rng *rand.Rand) {
	between := func(least, most float64) float64 { return least + (most-least)*rng.Float64() }
	top, droop, width, height := between(11, 33), between(0, 0.35), between(52, 66), between(62, 76)
	pleats, pitch := between(0, 0.1), between(0.2, 1.2)
	colour := [3]float64{between(10, 250), between(10, 250), between(10, 250)}
	if rng.IntN(3) == 0 {
		colour[1], colour[2] = colour[0], colour[0]
	}
	for y := range capture.CropSize {
		for x := range capture.CropSize {
			at := complex(float64(x), float64(y))
			fromEyes, fromCentre := at-capture.CropEyes, at-capture.CropCentre
			if imag(fromEyes) < top+droop*math.Abs(real(fromEyes)) || math.Hypot(real(fromCentre)/width, imag(fromCentre)/height) > 1 {
				continue
			}
			for i, level := range colour {
				crop.Pix[crop.PixOffset(x, y)+i] = uint8(min(max(level*(1+pleats*math.Sin(pitch*float64(y)))+2*rng.NormFloat64(), 0), 255))
			}
		}
	}
}
