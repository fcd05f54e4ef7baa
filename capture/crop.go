package capture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"slices"

	"golang.org/x/image/draw"
)

// CropSize is the width and height of a Crop.
const CropSize = 150

// CropCentre is the middle of a Crop.
const CropCentre Point = (CropSize - 1) * (0.5 + 0.5i)

// CropLandmarks is where alignment puts the landmarks. The embedding network
// was trained on faces in this position.
var CropLandmarks = Landmarks{110.22 + 46.04i, 89.01 + 47.58i, 36.81 + 46.06i, 58.02 + 47.59i, 73.52 + 87.19i}

// A Crop is an aligned face in colour. Everything that mien knows about a
// face is computed from one.
type Crop struct{ *image.RGBA }

// NewCrop returns a blank crop.
func NewCrop() Crop { return Crop{image.NewRGBA(image.Rect(0, 0, CropSize, CropSize))} }

// Mirrored returns the crop with left and right exchanged.
func (c Crop) Mirrored() Crop {
	// The axis is the face's, half a pixel or so left of the crop's.
	const twiceAxis = 147
	mirror := NewCrop()
	for y := range CropSize {
		from, to := c.Pix[y*c.Stride:], mirror.Pix[y*mirror.Stride:]
		for x := range CropSize {
			*(*[4]uint8)(to[4*x:]) = [4]uint8(from[4*max(twiceAxis-x, 0):])
		}
	}
	return mirror
}

// Moved returns the crop after a slight movement. What that uncovers stays as it was.
func (c Crop) Moved(by Similarity) Crop {
	moved := Crop{&image.RGBA{Pix: slices.Clone(c.Pix), Stride: c.Stride, Rect: c.Rect}}
	draw.ApproxBiLinear.Transform(moved.RGBA, by.Affine(), c.RGBA, c.Rect, draw.Src, nil)
	return moved
}

// JPEG encodes the crop for storage.
func (c Crop) JPEG() []byte {
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, c.RGBA, &jpeg.Options{Quality: 95}) // a buffer does not fail
	return encoded.Bytes()
}

// DecodeCrop undoes Crop.JPEG.
func DecodeCrop(encoded []byte) (Crop, error) {
	header, err := jpeg.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return Crop{}, err
	}
	if header.Width != CropSize || header.Height != CropSize {
		return Crop{}, fmt.Errorf("a face crop is %dx%d pixels", header.Width, header.Height)
	}
	decoded, err := jpeg.Decode(bytes.NewReader(encoded))
	if err != nil {
		return Crop{}, err
	}
	crop := NewCrop()
	draw.Draw(crop.RGBA, crop.Rect, decoded, image.Point{}, draw.Src)
	return crop, nil
}

// Grey returns the mean of the three colours of the pixel that starts pix.
func Grey(pix []uint8) float32 {
	return float32(int(pix[2])+int(pix[1])+int(pix[0])) * (1. / 3)
}
