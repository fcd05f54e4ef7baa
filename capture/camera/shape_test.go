package camera

import (
	"image"
	"os/exec"
	"path/filepath"
	"testing"

	"mien/capture"
	"mien/internal/dev/fixture"
)

// stating returns a video of the marked picture, 64x32, with a sample aspect ratio.
func stating(t *testing.T, ratio string) string {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "clip.mp4")
	fixture.Check(exec.Command("ffmpeg", "-i", fixture.Write(filepath.Join(dir, "mark.jpg"), marked()), "-vf", "setsar="+ratio+":max=1000", path).Run())
	return path
}

func TestVideosAreStretchedToSquarePixels(t *testing.T) {
	for ratio, want := range map[string]string{
		"2/1": "(128,32)", "2/3": "(64,48)",
		"0": "(64,32)", "101/100": "(64,32)", "50/1": "(64,32)", "1/20": "(64,32)",
	} {
		fixture.Equal(t, "mark at "+ratio, mark(stating(t, ratio)), want+"top left")
	}
}

func TestPixelsTurnWithThePicture(t *testing.T) {
	for degrees, want := range map[int]string{90: "(32,128)top right", 180: "(128,32)bottom right", 270: "(32,128)bottom left"} {
		fixture.Equal(t, "mark", mark(turned(stating(t, "2/1"), degrees)), want)
	}
}

func TestStretchingIsBoundedAndCounted(t *testing.T) {
	fixture.Equal(t, "size", (&shape{pixel: 4}).shown(image.Pt(4096, 2304)), image.Pt(8192, 1152))
	memory := func(ratio string) int64 {
		source := fixture.Must(OpenFile(stating(t, ratio)))
		defer source.Close()
		return source.(capture.File).Memory()
	}
	fixture.Equal(t, "further memory", memory("2/1")-memory("1"), 64*32*(3+frameBytes))
}

func TestAspectOutlastsTheEndOfALoop(t *testing.T) {
	source := fixture.Must(openLoop(stating(t, "2/1"))).(*loop)
	defer source.Close()
	source.SetAspect(1)
	for range 3 {
		var frame capture.Frame
		fixture.Check(source.Read(&frame))
		fixture.Equal(t, "size", frame.Image.Rect.Size(), image.Pt(64, 64))
	}
}
