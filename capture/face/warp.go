package face

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"mien/capture"
)

// warp fills dst, of the given size, with the part of src that pose maps it onto.
func warp(dst *gocv.Mat, size image.Point, src gocv.Mat, pose capture.Similarity) {
	// Interpolation alone would skip pixels, so first average blocks of them.
	if block := int(pose.Scale() + 0.4); block > 1 {
		area := covered(size, pose).Inset(-block).Intersect(image.Rect(0, 0, src.Cols(), src.Rows()))
		if blocks := area.Size().Div(block); blocks.X > 0 && blocks.Y > 0 {
			part := src.Region(image.Rectangle{area.Min, area.Min.Add(blocks.Mul(block))})
			defer part.Close()
			src = gocv.NewMat()
			defer src.Close()
			gocv.Resize(part, &src, blocks, 0, 0, gocv.InterpolationArea)
			firstCentre := point(area.Min) + complex(float64(block-1), 0)*(0.5+0.5i)
			pose = capture.Similarity{Turn: complex(float64(block), 0), Shift: firstCentre}.Inverse().After(pose)
		}
	}
	matrix := gocv.NewMatWithSize(2, 3, gocv.MatTypeCV64F)
	defer matrix.Close()
	for i, v := range pose.Inverse().Affine() {
		matrix.SetDoubleAt(i/3, i%3, v)
	}
	gocv.WarpAffineWithParams(src, dst, matrix, size, gocv.InterpolationLinear, gocv.BorderReplicate, color.RGBA{})
}

// covered returns the bounds of a picture of the given size, once mapped by pose.
func covered(size image.Point, pose capture.Similarity) (bounds image.Rectangle) {
	width, height := complex(float64(size.X), 0), complex(0, float64(size.Y))
	for _, corner := range []capture.Point{0, width, height, width + height} {
		p := pose.Apply(corner)
		pixel := image.Pt(int(math.Floor(real(p))), int(math.Floor(imag(p))))
		bounds = bounds.Union(image.Rectangle{pixel, pixel.Add(image.Pt(1, 1))})
	}
	return bounds
}

// warpGrey is warp into a new grey picture, which the caller closes.
func warpGrey(size image.Point, src gocv.Mat, pose capture.Similarity) gocv.Mat {
	grey := gocv.NewMat()
	warp(&grey, size, src, pose)
	gocv.CvtColor(grey, &grey, gocv.ColorRGBAToGray)
	return grey
}

func point(p image.Point) capture.Point { return complex(float64(p.X), float64(p.Y)) }

// middle is the centre of a picture of the given size.
func middle(size image.Point) capture.Point { return (point(size) - (1 + 1i)) / 2 }
