// Package opencv lets OpenCV work on Go's pictures without copying them.
package opencv

import (
	"image"

	"gocv.io/x/gocv"
)

// View returns a Mat on the pixels of a picture that is neither empty nor part
// of a larger one. The caller closes it.
func View(picture *image.RGBA) gocv.Mat {
	view, err := gocv.NewMatFromBytes(picture.Rect.Dy(), picture.Rect.Dx(), gocv.MatTypeCV8UC4, picture.Pix)
	if err != nil {
		panic(err)
	}
	return view
}
