package dlib

import (
	"image"
	"image/draw"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"mien/capture"
	"mien/capture/bundle"
	"mien/internal/dev/fixture"
)

// pattern is the picture on which dlib 20.0.1 gave the expected values.
func pattern(grey bool) capture.Crop {
	crop := capture.NewCrop()
	for y := range capture.Inner.Dx() {
		for x := range capture.Inner.Dx() {
			r, g, b := uint8(3*x+y*y/7), uint8(x*y/11), uint8(x*x/9+2*y)
			if grey {
				r, b = g, g
			}
			copy(crop.Pix[crop.PixOffset(capture.Inner.Min.X+x, capture.Inner.Min.Y+y):], []uint8{r, g, b, 255})
		}
	}
	return crop
}

// inner cuts the margin off, which dlib did not see.
func inner(crop capture.Crop) *image.RGBA {
	picture := image.NewRGBA(image.Rectangle{Max: capture.Inner.Size()})
	draw.Draw(picture, picture.Rect, crop, capture.Inner.Min, draw.Src)
	return picture
}

func model(t testing.TB, file bundle.File) []byte {
	if !fixture.Fallback() {
		t.Skip("dlib's files come with the fallback: make test-fallback")
	}
	return fixture.Must(file.Read(fixture.Models()))
}

func TestNetworkAgreesWithDlib(t *testing.T) {
	network := NewNetwork(model(t, bundle.Dlib().Network.File))
	got := network.Embed(pattern(false))
	for i, want := range []float64{-0.129615, -0.144777, -0.137695, 0.062865, 0.246461, -0.093617, -0.100278, 0.209455} {
		if !(math.Abs(float64(got[16*i])-want) < 1e-5) {
			t.Errorf("value %d is %v, and %v in dlib", 16*i, got[16*i], want)
		}
	}
	if again := network.Embed(pattern(false)); !slices.Equal(again, got) {
		t.Error("a used workspace changes the result")
	}
}

var neutral = NewTone(1)

var box = capture.Similarity{Turn: 110, Shift: 20 + 25i}

func TestPredictorAgreesWithDlib(t *testing.T) {
	got := NewPredictor(model(t, bundle.DlibLandmarks)).Predict(inner(pattern(true)), neutral, box)
	for i, want := range (capture.Landmarks{102 + 35i, 84 + 46i, 37 + 80i, 55 + 64i, 86 + 73i}) {
		if !(cmplx.Abs(got[i]-want) < 0.71) { // dlib rounds to whole pixels
			t.Errorf("landmark %d is %v, and %v in dlib", i, got[i], want)
		}
	}
}

func BenchmarkEmbed(b *testing.B) {
	network, crop := NewNetwork(model(b, bundle.Dlib().Network.File)), pattern(false)
	for b.Loop() {
		network.Embed(crop)
	}
}

func BenchmarkPredict(b *testing.B) {
	predictor, picture := NewPredictor(model(b, bundle.DlibLandmarks)), inner(pattern(true))
	for i := 0; b.Loop(); i++ {
		predictor.Predict(picture, neutral, capture.Similarity{Turn: 110, Shift: complex(float64(i%20), float64(i/20%10))})
	}
}
