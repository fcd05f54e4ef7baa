package camera

import (
	"bytes"
	"image"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/internal/support/opencv"
)

// EncodeJPEG encodes a frame for a screen.
func EncodeJPEG(frame *capture.Frame) ([]byte, error) {
	const longestSide, quality = 1280, 80
	view, picture := opencv.View(&frame.Image), gocv.NewMat()
	defer view.Close()
	defer picture.Close()
	gocv.CvtColor(view, &picture, gocv.ColorRGBAToBGR)
	if scale := longestSide / float64(max(view.Rows(), view.Cols())); scale < 1 && scale*float64(min(view.Rows(), view.Cols())) >= 1 {
		gocv.Resize(picture, &picture, image.Point{}, scale, scale, gocv.InterpolationLinear)
	}
	encoded, err := gocv.IMEncodeWithParams(gocv.JPEGFileExt, picture, []int{gocv.IMWriteJpegQuality, quality})
	if err != nil {
		return nil, err
	}
	defer encoded.Close()
	return bytes.Clone(encoded.GetBytes()), nil
}
