package background

import (
	"crypto/sha256"
	"slices"
	"testing"

	"mien/internal/dev/fixture"
)

// The model is too large to be the input itself, so that is a splice into it, under a checksum that fits.
func FuzzModel(f *testing.F) {
	body := defaultFile[:len(defaultFile)-sha256.Size]
	f.Add(uint32(0), uint8(0), []byte{})
	f.Add(uint32(len(magic)+20), uint8(2), []byte{0xf9, 0x7e, 0})
	f.Add(uint32(len(body)-8), uint8(8), []byte{0xff})
	f.Fuzz(func(t *testing.T, at uint32, cut uint8, patch []byte) {
		from := int(at) % len(body)
		file := slices.Concat(body[:from], patch, body[min(from+int(cut), len(body)):])
		sum := sha256.Sum256(file)
		if m, err := Decode(append(file, sum[:]...)); err == nil {
			fixture.Equal(t, "a supervector's length", len(m.Supervector(Stats(m.UBM, fixture.Crop(1, 1).AllViews()))), len(m.JFA.D))
		}
	})
}
