package capture

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"slices"

	"golang.org/x/image/draw"
)

// The layout of a Crop.
const (
	CropSize        = 192
	CropEyeDistance = 52.2
	// CropEyes is between the eyes, and CropCentre is the middle of the face.
	CropEyes   Point = 95.5 + 86.8i
	CropCentre Point = 95.5 + 114.5i
)

// Inner is the face without its margin. It is all that dlib's network sees, and all that records of format 1 kept.
var Inner = image.Rect(22, 40, 172, 190)

// Template is where most recognisers expect the eyes, the tip of the nose and the corners of the mouth, in 112x112 pixels.
var Template = Landmarks{38.2946 + 51.6963i, 73.5318 + 51.5014i, 56.0252 + 71.7366i, 41.5493 + 92.3655i, 70.7299 + 92.2041i}

// FromTemplate maps those pixels to a Crop's.
var FromTemplate = Similarity{1.48, CropEyes - 1.48*(55.5+51.6i)}

// CropLandmarks is where alignment puts the Template's points.
var CropLandmarks = Template.Moved(FromTemplate)

// A Crop is an aligned face in colour. Everything that mien knows about a
// face is computed from one.
type Crop struct{ *image.RGBA }

// NewCrop returns a blank crop.
func NewCrop() Crop { return Crop{image.NewRGBA(image.Rect(0, 0, CropSize, CropSize))} }

func (c Crop) clone() Crop {
	return Crop{&image.RGBA{Pix: slices.Clone(c.Pix), Stride: c.Stride, Rect: c.Rect}}
}

// Mirrored returns the crop with left and right exchanged.
func (c Crop) Mirrored() Crop {
	mirror := c.clone()
	Mirror(mirror.RGBA)
	return mirror
}

// Mirror exchanges a picture's left and right.
func Mirror(picture *image.RGBA) {
	for line := range slices.Chunk(picture.Pix, picture.Stride) {
		for left, right := 0, len(line)-4; left < right; left, right = left+4, right-4 {
			a, b := (*[4]uint8)(line[left:]), (*[4]uint8)(line[right:])
			*a, *b = *b, *a
		}
	}
}

// Brighten lights a dark face.
func (c Crop) Brighten() { Brighten(c.RGBA, Inner.Inset(25)) }

// Moved returns the crop after a slight movement. What that uncovers stays as it was.
func (c Crop) Moved(by Similarity) Crop {
	moved := c.clone()
	draw.ApproxBiLinear.Transform(moved.RGBA, by.Affine(), c.RGBA, c.Rect, draw.Src, nil)
	return moved
}

// JPEG encodes the crop for storage.
func (c Crop) JPEG() []byte {
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, c.RGBA, &jpeg.Options{Quality: 92}) // a buffer does not fail
	return encoded.Bytes()
}

// DecodeCrop undoes Crop.JPEG. A crop of format 1 gets a black margin, which costs less accuracy than a repeated edge.
func DecodeCrop(encoded []byte) (Crop, error) {
	header, err := jpeg.DecodeConfig(bytes.NewReader(encoded))
	if err != nil {
		return Crop{}, err
	}
	crop := NewCrop()
	place := crop.Rect
	if size := image.Pt(header.Width, header.Height); size == Inner.Size() {
		place = Inner
	} else if size != place.Size() {
		return Crop{}, fmt.Errorf("a face crop is %dx%d pixels", header.Width, header.Height)
	}
	decoded, err := jpeg.Decode(bytes.NewReader(encoded))
	if err != nil {
		return Crop{}, err
	}
	draw.Draw(crop.RGBA, place, decoded, image.Point{}, draw.Src)
	return crop, nil
}

// Grey returns the mean of the three colours of the pixel that starts pix.
func Grey(pix []uint8) float32 {
	return float32(int(pix[2])+int(pix[1])+int(pix[0])) * (1. / 3)
}
