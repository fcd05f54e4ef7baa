package liveness

import (
	"math"
	"slices"
)

// undisturbed reports whether all but the eyes and the mouth is as it was.
func (c comparison) undisturbed() bool {
	return c.intrusion(skin) < 3 && c.intrusion(nose) < 1 && c.intrusion(chin) < 3.5 && c.change(skin) < 0.02 &&
		c.warp.strain() < 0.1 && !c.foreign()
}

// invaded reports whether something other than the face has clearly been at work.
func (c comparison) invaded() bool {
	return c.intrusion(skin) > 6 || c.intrusion(nose) > 2 || c.intrusion(chin) > 8 || c.foreign()
}

func (c comparison) foreign() bool { return c.stripes() > 0.014 || c.movement(mouth) > 0.9 }

// gapes reports whether the mouth has opened or closed widely, with the jaw.
// A wide jaw makes up for the unevenness of a mouth that is seen from the side.
func (c comparison) gapes() bool {
	jaw := math.Abs(c.warp.jaw())
	even := float64(c.symmetry(mouth)) >= 0.8-min(jaw, 5)/20
	return c.movement(mouth) >= 0.1 && jaw >= 2 && even && c.handle() < 0.2 && !c.foreign()
}

// A stretch is the frames from a reference to the present one, all aligned.
type stretch struct {
	comparison
	earlier []*texture // the reference first
	// rigid holds those and the present one, moved in one piece with the upper face.
	rigid []*texture
	// drift is how much more the face differs from the reference than from one
	// frame to the next. Another photo of one person differs everywhere.
	drift float32
	// pace is how fast the face travelled, at the reference or now, in eye distances a second.
	pace float32
}

// garbled reports another picture in half of the face, or a photo that is tilted too fast to follow.
func (c comparison) garbled() bool { return root(c.noise) > 0.027 || c.warp.strain() > 0.12 }

// sign is the evidence in the last frame: 1 for a clear one, 0 for none.
func (s stretch) sign() (weight float64, blink bool) {
	// Lips end beside the mouth.
	lips := max(s.change(flanks[0]), s.change(flanks[1])) < s.movement(mouth) && s.handle() < 0.2
	// A head that nods changes all over, but so does a swapped photo.
	steady := s.drift < 2.2 && math.Abs(imag(s.warp.parallax())) < 1.6
	switch {
	case s.garbled():
		return 0, false
	case steady && s.moves(eyes, 0.004):
		return 1, true
	case steady && lips && s.moves(mouth, 0.003):
		return 1, false
	case lips && s.moves(mouth, 0.01):
		return 0.5, false
	}
	return 0, false
}

// moves reports whether a feature is on the move, evenly, and through several states.
func (s stretch) moves(f feature, novelty float32) bool {
	const lag = 2
	// Stripes and smear change a photo's lips as evenly as speech does, though by little.
	standsOut := s.movement(f) >= max(0.05, 25*s.stripes(), 0.06*s.pace)
	return len(s.earlier) > lag && standsOut && f.step(s.earlier[len(s.earlier)-lag], &s.aligned, 0) >= 0.02 &&
		s.symmetry(f) >= 0.68 && s.reshaped(f) && s.passesStates(f, novelty)
}

// stir is how much the upper face has changed, as a share of its detail. It is
// the product of two differences among four frames, so that noise cancels.
func (s stretch) stir() float32 {
	if len(s.earlier) < 3 {
		return 0
	}
	second, last := s.earlier[1], s.earlier[len(s.earlier)-1]
	var product, energy float32
	for i := range upperFace.pixels {
		product, energy = product+s.difference(i)*(second[i]-last[i]), energy+square(s.texture[i])
	}
	return product / (energy + 1e-9)
}

// movement is the lesser change of a feature's two sides.
func (c comparison) movement(f feature) float32 {
	return min(c.change(f.sides[0]), c.change(f.sides[1]))
}

// reshaped reports whether a feature has done more than slip up or down, as it
// does where the warp has lost a tilting photo's chin.
func (c comparison) reshaped(f feature) bool {
	unmoved := f.step(c.texture, &c.aligned, 0)
	for slip := float32(-3); slip <= 3; slip += 0.5 {
		if f.step(c.texture, &c.aligned, slip) < unmoved*0.4 {
			return false
		}
	}
	return true
}

// step is how much a feature differs between two frames, as a share of its detail. The second is read lower by slip.
func (f feature) step(a, b *texture, slip float32) float32 {
	var difference, energy float32
	for i := range f.pixels {
		value, _ := b.at(float32(i%width), float32(i/width)+slip)
		difference, energy = difference+square(a[i]-value), energy+square(a[i])+square(value)
	}
	return difference / (energy + 1e-9)
}

// symmetry is how far the difference at a feature is its own mirror image, about
// whichever axis suits a head that is slightly turned.
func (c comparison) symmetry(f feature) (best float32) {
	const sway = 4
	for shift := -sway; shift <= sway; shift++ {
		var product, energy float32
		for i := range f.pixels {
			a, b := c.difference(i+shift), c.difference(i+shift+width-1-2*(i%width))
			product, energy = product+a*b, energy+a*a
		}
		best = max(best, product/(energy+1e-9))
	}
	return best
}

// handle is the strength of edges that lead away from the mouth, against that of
// the lips. A pen or a finger that plays at being a lip has to be held somewhere.
func (c comparison) handle() float32 {
	lips := c.sum(slices.Concat(mouth.sides[:]...))
	left, right, below := c.sum(flanks[0]), c.sum(flanks[1]), c.sum(chin)
	edges := max((left.yy-left.xx)/left.pixels, (right.yy-right.xx)/right.pixels, (below.xx-below.yy)/below.pixels)
	return edges / (lips.yy / lips.pixels)
}
