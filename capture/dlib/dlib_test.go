package dlib

import (
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mien/capture"
	"mien/internal/dev/fixture"
)

// pattern is the picture on which dlib 20.0.1 gave the expected values.
func pattern(grey bool) capture.Crop {
	crop := capture.NewCrop()
	for y := range capture.CropSize {
		for x := range capture.CropSize {
			r, g, b := uint8(3*x+y*y/7), uint8(x*y/11), uint8(x*x/9+2*y)
			if grey {
				r, b = g, g
			}
			copy(crop.Pix[crop.PixOffset(x, y):], []uint8{r, g, b, 255})
		}
	}
	return crop
}

func TestNetworkAgreesWithDlib(t *testing.T) {
	network := fixture.Must(LoadNetwork(fixture.Models()))
	got := network.Embed(pattern(false))
	for i, want := range []float64{-0.129615, -0.144777, -0.137695, 0.062865, 0.246461, -0.093617, -0.100278, 0.209455} {
		if !(math.Abs(float64(got[16*i])-want) < 1e-5) {
			t.Errorf("value %d is %v, and %v in dlib", 16*i, got[16*i], want)
		}
	}
	if again := network.Embed(pattern(false)); again != got {
		t.Error("a used workspace changes the result")
	}
}

var neutral = NewTone(1)

var box = capture.Similarity{Turn: 110, Shift: 20 + 25i}

func TestPredictorAgreesWithDlib(t *testing.T) {
	got := fixture.Must(LoadPredictor(fixture.Models())).Predict(pattern(true).RGBA, neutral, box)
	for i, want := range (capture.Landmarks{102 + 35i, 84 + 46i, 37 + 80i, 55 + 64i, 86 + 73i}) {
		if !(cmplx.Abs(got[i]-want) < 0.71) { // dlib rounds to whole pixels
			t.Errorf("landmark %d is %v, and %v in dlib", i, got[i], want)
		}
	}
}

func TestAnotherFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	fixture.Check(os.WriteFile(filepath.Join(dir, "shape_predictor_5_face_landmarks.dat"), []byte{1, 1}, 0o600))
	if _, err := LoadPredictor(dir); err == nil || !strings.Contains(err.Error(), "SHA-256") {
		t.Fatalf("got %v", err)
	}
}

func BenchmarkEmbed(b *testing.B) {
	network, crop := fixture.Must(LoadNetwork(fixture.Models())), pattern(false)
	for b.Loop() {
		network.Embed(crop)
	}
}

func BenchmarkPredict(b *testing.B) {
	predictor, crop := fixture.Must(LoadPredictor(fixture.Models())), pattern(true)
	for i := 0; b.Loop(); i++ {
		predictor.Predict(crop.RGBA, neutral, capture.Similarity{Turn: 110, Shift: complex(float64(i%20), float64(i/20%10))})
	}
}
