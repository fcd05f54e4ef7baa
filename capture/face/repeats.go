package face

import (
	"hash/maphash"

	"mien/capture"
)

// repeats notices a source that delivers one frame again. A real sensor's
// noise never lets two be the same.
type repeats struct{ last uint64 }

var seed = maphash.MakeSeed()

func (r *repeats) check(frame *capture.Frame) (repeat bool) {
	const lines = 60
	var hash maphash.Hash
	hash.SetSeed(seed)
	picture := &frame.Image
	for i := range lines {
		_, _ = hash.Write(picture.Pix[i*picture.Rect.Dy()/lines*picture.Stride:][:picture.Stride])
	}
	repeat, r.last = hash.Sum64() == r.last, hash.Sum64()
	return repeat
}
