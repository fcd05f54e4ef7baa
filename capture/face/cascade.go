package face

import (
	"fmt"
	"image"
	"os"
	"path/filepath"

	"gocv.io/x/gocv"

	"mien/capture"
)

// cascadeWindow is the side of the smallest face that the cascade sees.
const cascadeWindow = 20

// A cascade is OpenCV's Viola-Jones detector.
type cascade struct {
	classifier gocv.CascadeClassifier
}

func loadCascade(dir string) (*cascade, error) {
	path := filepath.Join(dir, "haarcascade_frontalface_alt2.xml")
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	c := &cascade{gocv.NewCascadeClassifier()}
	if !c.classifier.Load(path) {
		_ = c.Close()
		return nil, fmt.Errorf("%s is not a cascade that OpenCV reads", path)
	}
	return c, nil
}

func (c *cascade) Close() error { return c.classifier.Close() }

// windows returns every window of a grey picture that looks like a face, as
// the similarity that takes the unit square onto it. Zero sizes set no limit.
func (c *cascade) windows(grey gocv.Mat, step float64, smallest, largest int) []capture.Similarity {
	gocv.EqualizeHist(grey, &grey) // a bright background would drown a dark face
	var windows []capture.Similarity
	for _, r := range c.classifier.DetectMultiScaleWithParams(grey, step, 0, 0, image.Pt(smallest, smallest), image.Pt(largest, largest)) {
		windows = append(windows, capture.Similarity{Turn: complex(float64(r.Dx()), 0), Shift: point(r.Min)})
	}
	return windows
}
