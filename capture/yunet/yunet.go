// Package yunet finds faces and their five landmarks with YuNet, of Wu, Peng and Yu.
package yunet

import (
	"errors"
	"image"
	"math"
	"math/cmplx"

	"mien/capture"
	"mien/capture/warp"
)

const (
	// A search proposes faces from minProposal on. One counts if its upright close-up scores minScore.
	minProposal, minScore = 0.3, 0.6
	// A new face needs minQuality, which a dog lacks. Once it is followed it may have less, in a turn or a blur.
	minQuality = 0.5
	// noseLength is how far the tip stands out, in eye distances.
	noseLength = 0.5
)

// A Detector is a capture.Detector.
type Detector struct{ tile, glance, closeUp *network }

// New prepares the model for each size of view, since OpenCV is slow to change between them.
func New(model []byte) (capture.Detector, error) {
	var d Detector
	var faults [3]error
	d.tile, faults[0] = load(model, tileSize)
	d.glance, faults[1] = load(model, image.Pt(96, 96))
	d.closeUp, faults[2] = load(model, image.Pt(160, 160))
	return &d, errors.Join(faults[:]...)
}

// Close frees what OpenCV holds.
func (d *Detector) Close() error {
	return errors.Join(d.tile.Close(), d.glance.Close(), d.closeUp.Close())
}

// Sweeps counts a picture's tiles.
func (*Detector) Sweeps(size image.Point) []int { return countTiles(size) }

// Search returns the faces in one tile.
func (d *Detector) Search(picture *image.RGBA, level, sweep int) (faces []capture.Detection) {
	pose := tiles(picture.Rect.Size())[level][sweep]
	warp.Into(d.tile.view, picture, pose)
	burnt := capture.Brighten(d.tile.view, d.tile.view.Rect)
	proposals := d.tile.detect(minProposal)
	if burnt { // a lit face may stand in a black picture, as under a lamp or in infrared
		warp.Into(d.tile.view, picture, pose)
		proposals = append(proposals, d.tile.detect(minProposal)...)
	}
	for _, proposal := range proposals {
		face, found := d.look(d.glance, picture, proposal.landmarks.Moved(pose).Pose(), false)
		if !found {
			continue
		}
		if seen := face.detection(); seen.Quality >= minQuality || d.Align(picture, seen).Quality >= minQuality {
			faces = append(faces, seen)
		}
	}
	return faces
}

// Follow takes one quick look.
func (d *Detector) Follow(picture *image.RGBA, guess capture.Detection) (capture.Detection, bool) {
	face, found := d.look(d.glance, picture, guess.Pose, false)
	if !found {
		return capture.Detection{Pose: guess.Pose, Yaw: guess.Yaw}, false
	}
	return face.detection(), true
}

// Align averages the landmarks of a close-up and of its mirror image.
func (d *Detector) Align(picture *image.RGBA, guess capture.Detection) capture.Detection {
	face, found := d.look(d.closeUp, picture, guess.Pose, false)
	mirrored, foundToo := d.look(d.closeUp, picture, guess.Pose, true)
	if !found || !foundToo {
		return guess
	}
	for i := range face.landmarks {
		face.landmarks[i] = (face.landmarks[i] + mirrored.landmarks[i]) / 2
	}
	face.score = (face.score + mirrored.score) / 2
	return face.detection()
}

// look returns the face in the middle of an upright view, which shows somewhat more than a crop.
func (d *Detector) look(n *network, picture *image.RGBA, pose capture.Similarity, mirrored bool) (best face, found bool) {
	const shown = 240 // crop pixels
	size := n.view.Rect.Size()
	pose = pose.After(capture.Centred(size, shown/float64(size.X), capture.CropCentre))
	warp.Into(n.view, picture, pose)
	capture.Brighten(n.view, n.view.Rect.Inset(size.X/3))
	if mirrored {
		capture.Mirror(n.view)
	}
	nearest := float64(size.X) / 4
	for _, f := range n.detect(minScore) {
		if away := cmplx.Abs(f.landmarks.Centre() - capture.Middle(size)); away < nearest {
			best, nearest, found = f, away, true
		}
	}
	if l := best.landmarks; mirrored {
		for i, from := range [...]int{1, 0, 2, 4, 3} {
			best.landmarks[i] = complex(float64(size.X-1), 0) - cmplx.Conj(l[from])
		}
	}
	best.landmarks = best.landmarks.Moved(pose)
	return best, found
}

func (f face) detection() capture.Detection {
	l, pose := f.landmarks, f.landmarks.Pose()
	// The nose is measured from the face's axis, and against its height, which a turn leaves as it is.
	axis, height := (l[0]+l[1]+l[3]+l[4])/4, (l[3]+l[4]-l[0]-l[1])/2
	const heightInEyeDistances = 1.15
	aside := real((l[2]-axis)/(height*-1i)) * heightInEyeDistances
	return capture.Detection{Pose: pose, Yaw: math.Asin(min(max(aside/noseLength, -1), 1)) * 180 / math.Pi, Quality: (f.score - minScore) / (1 - minScore)}
}
