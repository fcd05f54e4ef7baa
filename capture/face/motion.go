package face

import (
	"image"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/capture/warp"
)

// A glimpse is a coarse grey picture around a face.
const (
	glimpseSide  = 32
	glimpseZoom  = 3.5 // crop pixels to one of the glimpse
	glimpseReach = 14  // how far the face may move between frames, in the glimpse's pixels
)

// glimpse returns the face at pose with a border around it. The caller closes it.
func glimpse(picture *image.RGBA, pose capture.Similarity, border int) gocv.Mat {
	size := image.Pt(glimpseSide+2*border, glimpseSide+2*border)
	return warp.Grey(size, picture, pose.After(capture.Centred(size, glimpseZoom, capture.CropCentre)))
}

// motion finds how far the face, last glimpsed at pose, has moved, and how
// well it correlates there with what it was.
func motion(picture *image.RGBA, last gocv.Mat, pose capture.Similarity) (shift capture.Point, correlation float64) {
	around, fit, noMask := glimpse(picture, pose, glimpseReach), gocv.NewMat(), gocv.NewMat()
	defer around.Close()
	defer fit.Close()
	defer noMask.Close()
	gocv.MatchTemplate(around, last, &fit, gocv.TmCcoeffNormed, noMask)
	_, best, _, at := gocv.MinMaxLoc(fit)
	if !at.In(image.Rect(1, 1, 2*glimpseReach, 2*glimpseReach)) {
		return 0, 0
	}
	// The top of a parabola through the best fit and its two neighbours.
	fraction := func(dx, dy int) float64 {
		before, after := fit.GetFloatAt(at.Y-dy, at.X-dx), fit.GetFloatAt(at.Y+dy, at.X+dx)
		return float64((after - before) / max(2*(2*best-before-after), 1e-6))
	}
	moved := capture.PointOf(at) - glimpseReach*(1+1i) + complex(fraction(1, 0), fraction(0, 1))
	return pose.Turn * glimpseZoom * moved, float64(best)
}
