package violajones

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"

	"gocv.io/x/gocv"

	"mien/capture"
)

// A cascade is one of OpenCV's Viola-Jones detectors.
type cascade struct {
	classifier gocv.CascadeClassifier
	// window is the side of the smallest face that it sees.
	window float64
}

// cascades miss different faces. The strict one is the usual one.
type cascades struct{ strict, lenient cascade }

func loadCascades(dir string) (*cascades, error) {
	c := &cascades{cascade{gocv.NewCascadeClassifier(), 20}, cascade{gocv.NewCascadeClassifier(), 24}}
	if err := errors.Join(c.strict.load(dir, "alt2"), c.lenient.load(dir, "default")); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *cascades) Close() error {
	return errors.Join(c.strict.classifier.Close(), c.lenient.classifier.Close())
}

func (c *cascade) load(dir, kind string) error {
	path := filepath.Join(dir, "haarcascade_frontalface_"+kind+".xml")
	if _, err := os.Stat(path); err != nil {
		return err
	}
	if !c.classifier.Load(path) {
		return fmt.Errorf("%s is not a cascade that OpenCV reads", path)
	}
	return nil
}

// windows returns every window of a grey picture that looks like a face, as
// the similarity that takes the unit square onto it. Zero sizes set no limit.
func (c *cascade) windows(grey gocv.Mat, step float64, smallest, largest int) []capture.Similarity {
	gocv.EqualizeHist(grey, &grey) // a bright background would drown a dark face
	var windows []capture.Similarity
	for _, r := range c.classifier.DetectMultiScaleWithParams(grey, step, 0, 0, image.Pt(smallest, smallest), image.Pt(largest, largest)) {
		windows = append(windows, capture.Similarity{Turn: complex(float64(r.Dx()), 0), Shift: capture.PointOf(r.Min)})
	}
	return windows
}
