package capture_test

import (
	"testing"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func TestRotateTurnsClockwise(t *testing.T) {
	var frame, turned capture.Frame
	frame.Resize(3, 2)
	copy(frame.Image.Pix, "aaaabbbbccccddddeeeeffff")
	for degrees, want := range map[int][]string{0: {"abc", "def"}, 90: {"da", "eb", "fc"}, 180: {"fed", "cba"}, 270: {"cf", "be", "ad"}} {
		frame.Rotate(&turned, degrees)
		rows := make([]string, turned.Image.Rect.Dy())
		for y := range rows {
			for x := range turned.Image.Rect.Dx() {
				rows[y] += string(rune(turned.Image.RGBAAt(x, y).B))
			}
		}
		fixture.Equal(t, "rows", rows, want)
	}
}
