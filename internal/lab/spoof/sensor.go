package spoof

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"

	"mien/capture"
)

// A sensor smears, adds noise and compresses.
type sensor struct {
	noise   []int8 // each frame takes a stretch of it
	ghost   int    // the last frame's share in this one, of 256
	quality int
	last    []uint8
}

func newSensor(pixels int, rng *rand.Rand) sensor {
	s := sensor{noise: make([]int8, 2*pixels), ghost: max(0, rng.IntN(200)-100), quality: 25 + rng.IntN(70)}
	deviation := between(rng, 0.7, 3) * between(rng, 0.7, 3)
	if rng.IntN(3) == 0 { // a good camera, or a clean picture would pass for a sign of life
		deviation, s.quality = between(rng, 0, 1), 85+rng.IntN(15)
	}
	for i := range s.noise {
		s.noise[i] = int8(deviation * rng.NormFloat64())
	}
	return s
}

func (s *sensor) record(picture *image.RGBA, rng *rand.Rand) error {
	if s.last == nil {
		s.last = bytes.Clone(picture.Pix)
	}
	pixels := len(picture.Pix) / 4
	for pixel, noise := range s.noise[rng.IntN(pixels):][:pixels] {
		for i := 4 * pixel; i < 4*pixel+3; i++ {
			now := int(picture.Pix[i])
			picture.Pix[i] = uint8(min(max(now+(int(s.last[i])-now)*s.ghost/256+int(noise), 0), 255))
			s.last[i] = uint8(now)
		}
	}
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: s.quality}); err != nil {
		return err
	}
	decoded, err := jpeg.Decode(&encoded)
	if err == nil {
		draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	}
	return err
}

// Degraded passes a recording through the sensor of an attack, so that its flaws are no sign of one.
func Degraded(source capture.Source, seed uint64) capture.Source {
	rng := rand.New(rand.NewPCG(seed, 6))
	var s sensor
	return capture.Then(source, func(frame *capture.Frame) {
		if pixels := len(frame.Image.Pix) / 4; len(s.noise) != 2*pixels {
			s = newSensor(pixels, rng)
		}
		_ = s.record(&frame.Image, rng) // a frame that cannot be compressed stays as it is
	})
}
