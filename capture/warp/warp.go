// Package warp cuts turned and scaled views out of pictures, through OpenCV. A
// pose maps the pixels of a view to those of its picture.
package warp

import (
	"image"
	"image/color"
	"math"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/internal/support/opencv"
)

// Into fills a view. What lies outside the picture is black.
func Into(view, picture *image.RGBA, pose capture.Similarity) {
	dst := opencv.View(view)
	defer dst.Close()
	warp(&dst, view.Rect.Size(), picture, pose, gocv.BorderConstant)
}

// Crop cuts a face out.
func Crop(picture *image.RGBA, pose capture.Similarity) capture.Crop {
	crop := capture.NewCrop()
	Into(crop.RGBA, picture, pose)
	return crop
}

// Grey returns a grey view, which the caller closes. Outside the picture its edge repeats.
func Grey(size image.Point, picture *image.RGBA, pose capture.Similarity) gocv.Mat {
	grey := gocv.NewMat()
	warp(&grey, size, picture, pose, gocv.BorderReplicate)
	gocv.CvtColor(grey, &grey, gocv.ColorRGBAToGray)
	return grey
}

func warp(dst *gocv.Mat, size image.Point, picture *image.RGBA, pose capture.Similarity, border gocv.BorderType) {
	src := opencv.View(picture)
	defer src.Close()
	// Interpolation alone would skip pixels, so first average blocks of them.
	if block := int(pose.Scale() + 0.4); block > 1 {
		area := covered(size, pose).Inset(-block).Intersect(picture.Rect)
		if blocks := area.Size().Div(block); blocks.X > 0 && blocks.Y > 0 {
			part, averaged := src.Region(image.Rectangle{area.Min, area.Min.Add(blocks.Mul(block))}), gocv.NewMat()
			defer part.Close()
			defer averaged.Close()
			gocv.Resize(part, &averaged, blocks, 0, 0, gocv.InterpolationArea)
			firstCentre := capture.PointOf(area.Min) + complex(float64(block-1), 0)*(0.5+0.5i)
			interpolate(dst, size, averaged, capture.Similarity{Turn: complex(float64(block), 0), Shift: firstCentre}.Inverse().After(pose), border)
			return
		}
	}
	interpolate(dst, size, src, pose, border)
}

func interpolate(dst *gocv.Mat, size image.Point, src gocv.Mat, pose capture.Similarity, border gocv.BorderType) {
	matrix := gocv.NewMatWithSize(2, 3, gocv.MatTypeCV64F)
	defer matrix.Close()
	for i, v := range pose.Inverse().Affine() {
		matrix.SetDoubleAt(i/3, i%3, v)
	}
	gocv.WarpAffineWithParams(src, dst, matrix, size, gocv.InterpolationLinear, border, color.RGBA{})
}

// covered returns the bounds of a view of the given size, in its picture.
func covered(size image.Point, pose capture.Similarity) (bounds image.Rectangle) {
	width, height := complex(float64(size.X), 0), complex(0, float64(size.Y))
	for _, corner := range []capture.Point{0, width, height, width + height} {
		p := pose.Apply(corner)
		pixel := image.Pt(int(math.Floor(real(p))), int(math.Floor(imag(p))))
		bounds = bounds.Union(image.Rectangle{pixel, pixel.Add(image.Pt(1, 1))})
	}
	return bounds
}
