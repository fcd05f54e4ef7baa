package liveness

import "slices"

// passesStates reports whether the reference, some earlier frame and this one
// show a feature in three different states.
func (s stretch) passesStates(f feature, least float32) bool {
	return slices.ContainsFunc(s.earlier, func(earlier *texture) bool {
		return s.novelty(f, [3]*texture{s.texture, earlier, &s.aligned}, [3]float32{}) >= least
	})
}

// varies is passesStates without the warp's bending, which follows a fade from
// one photo into another and so makes up states of its own. It must hold
// however the frames slip by half a pixel.
func (s stretch) varies(f feature) bool {
	slips := [...][3]float32{{}, {0.5, 0, 0}, {-0.5, 0, 0}, {0, 0.5, 0}, {0, -0.5, 0}, {0, 0, 0.5}, {0, 0, -0.5}}
	// They slip further when the face travels, or its skin changes.
	least, last := f.variety*(1+s.pace+s.intrusion(skin)), len(s.rigid)-1
	return slices.ContainsFunc(s.rigid[:last], func(earlier *texture) bool {
		frames := [3]*texture{s.texture, earlier, s.rigid[last]}
		return !slices.ContainsFunc(slips[:], func(slip [3]float32) bool { return s.novelty(f, frames, slip) < least })
	})
}

// novelty is how far three frames, each moved down by its slip, are three
// different states of a feature. However two photos are cut, faded or slid
// into each other, one of any three frames lies between the other two.
func (c comparison) novelty(f feature, frames [3]*texture, slip [3]float32) float32 {
	var v, beyond [3]float32
	var energy, noise float32
	for i := range f.pixels {
		for k, t := range frames {
			v[k] = t[i] + slip[k]*(t[i-width]-t[i+width])/2
		}
		for k := range v {
			if p, q := v[k]-v[(k+1)%3], v[k]-v[(k+2)%3]; p*q > 0 {
				beyond[k] += min(p*p, q*q)
			}
		}
		energy, noise = energy+v[0]*v[0]+v[2]*v[2], noise+c.noise
	}
	return (slices.Min(beyond[:]) - noise/2) / (energy + 8*noise)
}
