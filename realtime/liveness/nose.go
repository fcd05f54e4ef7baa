package liveness

import "mien/capture"

// A thing that crosses a photo's nose moves it too, but breaks it up by more than this.
const maxNoseIntrusion = 6

// A nosePath adds up how far a nose has moved against its face, in pixels of a detail map.
type nosePath struct {
	reference *reference
	// origin is where the nose was in the reference.
	origin, at complex128
}

// follow returns where the nose is now. A frame that does not go on smoothly from the last one leaves it in place.
// A face at rest makes the best reference, since its nose is where the warp expects it.
func (p *nosePath) follow(face *capture.Face, smooth, atRest bool) complex128 {
	if smooth = smooth && p.reference != nil; smooth {
		p.reference.align(face)
		smooth = p.reference.fit() >= minFit && p.reference.intrusion(nose) < maxNoseIntrusion
	}
	if smooth {
		p.at = p.origin + p.reference.warp.parallax()
	}
	if !smooth || atRest {
		p.reference, p.origin = newReference(face), p.at
	}
	return p.at
}
