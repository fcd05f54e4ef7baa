package capture_test

import (
	"testing"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func TestAFaceIsTooDarkByItsNoiseAndNeverByItsBrightness(t *testing.T) {
	flaw := func(gain, offset, noise float64) capture.Flaw {
		o, crop, rng := fixture.Seen(1, 0), fixture.Crop(1, 0), fixture.Rand(1)
		for i := 0; i < len(crop.Pix); i += 4 {
			level := uint8(min(max(gain*float64(crop.Pix[i])+offset+noise*rng.NormFloat64(), 0), 255))
			copy(crop.Pix[i:], []uint8{level, level, level})
		}
		o.Face = capture.NewFace(o.Face.Detection, crop)
		o.Brightness = o.Face.Brightness
		return o.Flaw()
	}
	fixture.Equal(t, "dark and clean", flaw(0.05, 0, 0), capture.Flawless)
	fixture.Equal(t, "as faint, but bright and noisy", flaw(0.05, 100, 8), capture.TooDark)
	fixture.Equal(t, "as noisy, but well lit", flaw(1, 0, 8), capture.Flawless)
}
