package face

import (
	"hash/maphash"
	"time"

	"mien/capture"
)

// A filter picks out the frames that show nothing new.
type filter struct {
	lit   thumbnail // of the last frame that was
	litAt time.Time
	hash  uint64
}

// unlit notices the dark frames between an infrared emitter's flashes. It
// judges by the face where there is one. Darkness that lasts is not passed over.
func (f *filter) unlit(frame *capture.Frame, scene *thumbnail, face *capture.Face) bool {
	const longestGap, dimmed = 250 * time.Millisecond, 0.6
	now, before := scene.brightness(), f.lit.brightness()
	if face != nil {
		at, size := face.Centre(), frame.Image.Rect.Size()
		now, before = scene.around(at, size), f.lit.around(at, size)
	}
	if now < dimmed*before && frame.Time.Sub(f.litAt) < longestGap {
		return true
	}
	f.lit, f.litAt = *scene, frame.Time
	return false
}

var seed = maphash.MakeSeed()

// repeats notices a source that delivers one frame again. A real sensor's
// noise never lets two be the same.
func (f *filter) repeats(frame *capture.Frame) (repeat bool) {
	const lines = 60
	var hash maphash.Hash
	hash.SetSeed(seed)
	picture := &frame.Image
	for i := range lines {
		_, _ = hash.Write(picture.Pix[i*picture.Rect.Dy()/lines*picture.Stride:][:picture.Stride])
	}
	repeat, f.hash = hash.Sum64() == f.hash, hash.Sum64()
	return repeat
}
