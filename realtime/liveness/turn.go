package liveness

import (
	"math"
	"math/cmplx"

	"mien/capture"
)

// A turnSign follows the nose's parallax from one reference on.
type turnSign struct {
	from    capture.Detection // at the reference
	last    complex128        // the parallax
	longest float64           // its largest step
	broken  bool
	frames  int
}

// observe reports whether the head may be turning, and whether it surely has:
// the nose has moved a good way against the face, by small steps and in one piece.
func (t *turnSign) observe(s stretch, now capture.Detection) (turning, turned bool) {
	parallax := s.warp.parallax()
	t.last, t.longest = parallax, max(t.longest, cmplx.Abs(parallax-t.last))
	across, down := math.Abs(real(parallax)), math.Abs(imag(parallax))
	// The further a head has turned, the more its glasses and its outline cross the skin.
	leeway, smear := float32(max(1, across)), s.intrusion(nose)
	t.broken = t.broken || s.fit() < 0.75 || smear > leeway || s.intrusion(skin) > 20*leeway
	// A head turns about its neck, so its eyes travel a little way too. Those
	// of a photo stay put while something drags its nose along, or fly about and smear.
	travel := (now.Pose.Apply(capture.CropEyes) - t.from.Pose.Apply(capture.CropEyes)) / complex(now.EyeDistance(), 0)
	further := func(yaw, way float64) bool {
		return (now.Yaw-t.from.Yaw)/150*real(parallax)/across >= yaw && real(travel)*real(parallax)/across >= max(way, 0.07*across)
	}
	// A waved photo smears the nose. The less it is smeared, the less the landmarks' noisy yaw counts.
	shakes := across >= 1 && (further(0.05, 0.04) && smear < 0.65*leeway || further(0.035, 0.2) && smear < 0.4)
	calm := s.pace < 2
	// Half a turn will do if the jaw is at work too.
	speaks := calm && across >= max(0.5, down/2) && further(0.03, 0.02) && s.gapes()
	// A smile lifts the nose as well.
	nods := calm && down >= 2.2 && imag(travel)*imag(parallax)/down >= 0.04*down && s.movement(mouth) < 0.1 && s.undisturbed()
	if (shakes || speaks || nods) && !s.garbled() && cmplx.Abs(travel) < 0.7 && t.longest < 0.6*cmplx.Abs(parallax) {
		t.frames++
	}
	return !t.broken && across >= 0.4, !t.broken && t.frames >= signsNeeded
}
