package camera

import (
	"image"
	"math"

	"gocv.io/x/gocv"
)

const (
	// maxStretch is beyond any real format's: H.264's widest named pixel is 32:11.
	maxStretch = 4
	// minStretch passes over the rounding that scalers leave, which is not worth blurring each frame for.
	minStretch = 1.02
)

// A shape says how to show a picture whose pixels may not be square. Both ratios are width over height.
type shape struct {
	pixel  float64 // as the source states it
	aspect float64 // of the whole picture, which overrides that; or 0
}

// SetAspect gives the true width over height of the frames to come. 0 leaves it to the source.
func (s *shape) SetAspect(ratio float64) { s.aspect = ratio }

// shown is a picture's size in square pixels. The squeezed side grows, so that no detail is lost.
func (s *shape) shown(stored image.Point) image.Point {
	width, height, pixel := float64(stored.X), float64(stored.Y), s.pixel
	if s.aspect != 0 {
		pixel = s.aspect * height / width
	}
	if max(pixel, 1/pixel) < minStretch {
		return stored
	}
	width, height = width*max(pixel, 1), height/min(pixel, 1)
	fit := min(1, math.Sqrt(maxVideoPixels/(width*height)))
	return image.Pt(int(math.Round(width*fit)), int(math.Round(height*fit)))
}

// statedPixel is the sample aspect ratio, or 1 if there is none or an absurd one.
func (v *video) statedPixel() float64 {
	const sarNum, sarDen = 40, 41 // properties that gocv does not name
	if ratio := v.Get(sarNum) / v.Get(sarDen); ratio >= 1./maxStretch && ratio <= maxStretch {
		return ratio
	}
	return 1
}

// withSquarePixels returns the decoded picture, which stays the video's own.
func (v *video) withSquarePixels() gocv.Mat {
	stored := image.Pt(v.decoded.Cols(), v.decoded.Rows())
	shown := v.shown(stored)
	if shown == stored {
		return v.decoded
	}
	gocv.Resize(v.decoded, &v.stretched, shown, 0, 0, gocv.InterpolationLinear)
	return v.stretched
}
