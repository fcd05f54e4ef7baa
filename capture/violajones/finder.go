package violajones

import (
	"image"
	"math"
	"math/cmplx"

	"mien/capture"
	"mien/capture/warp"
)

// minEyeDistance, in pixels, is the smallest face worth following.
const minEyeDistance = 12

// Estimates of landmarks agree on a face and scatter on anything else.
const (
	noDoubt     = 0.004 // a face, whatever the cascades say
	slightDoubt = 0.03  // a face, if it was one a moment ago
	graveDoubt  = 0.07  // no face to start a track on
)

// A finder works on one frame.
type finder struct {
	*Detector
	picture *image.RGBA
}

// An estimate is the mean of several predictions, and how far they scatter.
type estimate struct {
	capture.Landmarks
	doubt float64
}

// refine predicts landmarks from several boxes around a guess.
func (f *finder) refine(guess capture.Landmarks, runs int) (mean estimate) {
	box := f.predictor.BoxAround(guess)
	tone := f.tone(box)
	predictions := make([]capture.Landmarks, runs)
	for run := range runs {
		nudge := capture.Similarity{Turn: 1, Shift: cmplx.Rect(0.06, 2*math.Pi*float64(run)/float64(runs))}
		predictions[run] = f.predictor.Predict(f.picture, tone, box.After(nudge))
		for i, p := range predictions[run] {
			mean.Landmarks[i] += p / complex(float64(runs), 0)
		}
	}
	for _, prediction := range predictions {
		for i, p := range prediction {
			mean.doubt += cmplx.Abs(p - mean.Landmarks[i])
		}
	}
	mean.doubt /= float64(runs*len(guess)) * eyeDistance(mean.Landmarks)
	return mean
}

// correct moves landmarks towards a fresh estimate: the less, the more that is in doubt.
func (f *finder) correct(carried capture.Landmarks) estimate {
	const halfTrusted = 0.02
	e := f.refine(carried, 2)
	trust := complex(1/(1+e.doubt*e.doubt/(halfTrusted*halfTrusted)), 0)
	for i, p := range carried {
		e.Landmarks[i] = p + trust*(e.Landmarks[i]-p)
	}
	return e
}

// slip looks for much surer landmarks beside doubtful ones, which correct would never reach.
func (f *finder) slip(doubtful estimate) (settled estimate, slipped bool) {
	settled = doubtful
	for _, runs := range [...]int{2, 2, 2, 4} {
		if settled = f.refine(settled.Landmarks, runs); !f.plausible(settled.Landmarks) {
			return settled, false
		}
	}
	away := cmplx.Abs(settled.Centre()-doubtful.Centre()) / eyeDistance(settled.Landmarks)
	return settled, away > 0.2 && settled.doubt < min(doubtful.doubt/2, slightDoubt)
}

// examine settles on the landmarks in a window, and decides whether they are a face's.
func (f *finder) examine(window capture.Similarity) (e estimate, isFace bool) {
	e = f.refine(f.predictor.Predict(f.picture, f.tone(window), window), 2)
	if !f.plausible(e.Landmarks) || e.doubt > 2*graveDoubt {
		return e, false
	}
	e = f.refine(e.Landmarks, 6)
	return e, f.plausible(e.Landmarks) && (e.doubt < noDoubt || e.doubt < graveDoubt && f.elected(e))
}

// elected asks for more votes the more doubt there is. A dog gets a few.
func (f *finder) elected(e estimate) bool {
	const votesPerDoubt, mostVotes = 1500, 19
	needed := int(min(votesPerDoubt*e.doubt, mostVotes))
	votes := 2 * f.votes(&f.cascades.strict, e.Landmarks)
	return votes >= needed || votes+f.votes(&f.cascades.lenient, e.Landmarks) >= needed
}

// plausible reports whether landmarks can be those of a face that is in the picture.
func (f *finder) plausible(l capture.Landmarks) bool {
	for _, p := range l {
		if !image.Pt(int(real(p)), int(imag(p))).In(f.picture.Rect) {
			return false
		}
	}
	const maxTilt = math.Pi / 3
	return eyeDistance(l) >= minEyeDistance && math.Abs(cmplx.Phase(poseOf(l).Turn)) < maxTilt
}

// votes counts the cascade's windows on a close-up, in which a face would be
// upright, centred and of a known size.
func (f *finder) votes(c *cascade, l capture.Landmarks) int {
	const zoom, centre = 2.5, capture.CropEyes + 15i // in crop pixels
	size := image.Pt(88, 88)
	closeUp := warp.Grey(size, f.picture, poseOf(l).After(capture.Centred(size, zoom, centre)))
	defer closeUp.Close()
	return len(c.windows(closeUp, 1.1, 48, 68))
}
