// Package violajones is the fallback detector. OpenCV's cascades propose faces,
// and dlib's five landmarks confirm and place them.
package violajones

import (
	"image"
	"math/cmplx"

	"mien/capture"
	"mien/capture/dlib"
)

// A Detector is a capture.Detector.
type Detector struct {
	cascades  *cascades
	predictor *dlib.Predictor
}

// New returns a detector with cascades of its own, since OpenCV's cannot be shared.
func New(dir string, predictor *dlib.Predictor) (capture.Detector, error) {
	cascades, err := loadCascades(dir)
	return &Detector{cascades, predictor}, err
}

// Close frees what OpenCV holds.
func (d *Detector) Close() error { return d.cascades.Close() }

// Sweeps counts those of each level.
func (*Detector) Sweeps(image.Point) (counts []int) {
	for _, level := range sweeps {
		counts = append(counts, len(level))
	}
	return counts
}

// Search runs one sweep.
func (d *Detector) Search(picture *image.RGBA, level, sweep int) (faces []capture.Detection) {
	for _, e := range (&finder{d, picture}).search(sweeps[level][sweep]) {
		faces = append(faces, e.detection())
	}
	return faces
}

// Follow corrects the landmarks. Doubtful ones count as a face only if a cascade agrees.
func (d *Detector) Follow(picture *image.RGBA, guess capture.Detection) (capture.Detection, bool) {
	f, carried := &finder{d, picture}, dlib.InCrop.Moved(guess.Pose)
	carried[4] += complex(guess.Yaw/degreesPerEyeDistance, 0) * eyeLine(carried)
	e := f.correct(carried)
	if e.doubt > slightDoubt {
		if settled, slipped := f.slip(e); slipped {
			e = settled
		}
	}
	return e.detection(), f.plausible(e.Landmarks) && (e.doubt < slightDoubt || f.votes(&d.cascades.strict, e.Landmarks) > 0)
}

// Align settles on the landmarks from several starts.
func (d *Detector) Align(picture *image.RGBA, guess capture.Detection) capture.Detection {
	f := &finder{d, picture}
	if e := f.refine(f.refine(dlib.InCrop.Moved(guess.Pose), 2).Landmarks, 6); f.plausible(e.Landmarks) && e.doubt < graveDoubt {
		return e.detection()
	}
	return guess
}

// degreesPerEyeDistance turns how far the base of the nose lies aside into a turn of the head.
const degreesPerEyeDistance = 150

func (e estimate) detection() capture.Detection {
	l := e.Landmarks
	d := capture.Detection{Pose: poseOf(l), Yaw: degreesPerEyeDistance * real((l[4]-(l[0]+l[1]+l[2]+l[3])/4)/eyeLine(l))}
	if e.doubt <= graveDoubt {
		d.Quality = 1 / (1 + e.doubt/0.01)
	}
	return d
}

func poseOf(l capture.Landmarks) capture.Similarity { return dlib.InCrop.Onto(l) }
func eyeLine(l capture.Landmarks) capture.Point     { return (l[0] + l[1] - l[2] - l[3]) / 2 }
func eyeDistance(l capture.Landmarks) float64       { return cmplx.Abs(eyeLine(l)) }
