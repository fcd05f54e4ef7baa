package liveness

import "math"

// A habit is how a feature has changed over the whole attempt. Something that
// slides over a photo looks like lips or lids for a lucky moment, but is lopsided
// most of the time, and moves neither the jaw nor the rest of the face.
type habit struct {
	frames   int
	symmetry float32 // summed
	stir     float32 // likewise
	noise    float32 // likewise
	// jaw is its largest movement during an even change, in pixels.
	jaw float64
}

func (h *habit) observe(s stretch, f feature) {
	if max(s.change(f.sides[0]), s.change(f.sides[1])) < 0.06 {
		return
	}
	symmetry := s.symmetry(f)
	h.stir, h.noise = h.stir+s.stir(), h.noise+s.noise
	if h.frames, h.symmetry = h.frames+1, h.symmetry+symmetry; symmetry >= 0.75 {
		h.jaw = max(h.jaw, math.Abs(s.warp.jaw()))
	}
}

func (h *habit) evenness() float64 { return float64(h.symmetry) / float64(max(h.frames, 1)) }

func (h *habit) even() bool { return h.frames == 0 || h.evenness() >= 0.7 }

// speaks lets a wide jaw make up for lips that are a little uneven.
func (h *habit) speaks() bool {
	stirred := h.stir >= max(0.0045*float32(h.frames), 45*h.noise) // compression's noise does not quite cancel
	return h.even() && h.jaw >= 0.35 && h.evenness()+h.jaw/10 >= 0.835 && stirred
}
