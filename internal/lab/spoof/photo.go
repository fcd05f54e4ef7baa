package spoof

import (
	"image"

	"golang.org/x/image/draw"

	"mien/capture"
)

// Places on a photo are in eye distances from the middle of the face.
const (
	photoHalfWidth, photoHalfHeight = 2.25, 2.75
	photoPixels                     = 64 // to an eye distance
)

// A Photo is a print of a face, upright and centred on white paper.
type Photo struct{ print *image.RGBA }

type colour [3]float32

// NewPhoto prints the face that is at a pose.
func NewPhoto(picture *image.RGBA, pose capture.Similarity) *Photo {
	paper := image.NewRGBA(image.Rect(0, 0, 2*photoHalfWidth*photoPixels, 2*photoHalfHeight*photoPixels))
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	zoom := complex(photoPixels/capture.CropEyeDistance, 0)
	fromCrop := capture.Similarity{Turn: zoom, Shift: photoPixels*complex(photoHalfWidth, photoHalfHeight) - zoom*capture.CropCentre}
	draw.CatmullRom.Transform(paper, fromCrop.After(pose.Inverse()).Affine(), picture, picture.Rect, draw.Src, nil)
	return &Photo{paper}
}

// at returns the colour at a place, and whether that is on the paper.
func (p *Photo) at(place capture.Point) (c colour, on bool) {
	x, y := float32(real(place)+photoHalfWidth)*photoPixels, float32(imag(place)+photoHalfHeight)*photoPixels
	if !(x >= 0 && y >= 0 && x < float32(p.print.Rect.Dx()-1) && y < float32(p.print.Rect.Dy()-1)) {
		return c, false
	}
	right, down := x-float32(int(x)), y-float32(int(y))
	upper := p.print.Pix[int(y)*p.print.Stride+4*int(x):]
	lower := upper[p.print.Stride:]
	for i := range c {
		above := float32(upper[i]) + right*(float32(upper[4+i])-float32(upper[i]))
		below := float32(lower[i]) + right*(float32(lower[4+i])-float32(lower[i]))
		c[i] = above + down*(below-above)
	}
	return c, true
}

func (c colour) mixed(other colour, share float32) colour {
	for i := range c {
		c[i] += share * (other[i] - c[i])
	}
	return c
}
