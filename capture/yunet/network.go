package yunet

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"math/cmplx"
	"slices"

	"mien/capture"
	"mien/capture/bundle"
	"mien/capture/dnn"
)

// strides are the sides of the cells in each of the network's three grids.
var strides = [...]int{8, 16, 32}

// A network is the model for one size of view.
type network struct {
	*dnn.Network
	view *image.RGBA
}

// A face is in the pixels of a view.
type face struct {
	landmarks capture.Landmarks
	score     float64
}

func load(model []byte, size image.Point) (*network, error) {
	var outputs []string
	for _, stride := range strides {
		outputs = append(outputs, fmt.Sprint("cls_", stride), fmt.Sprint("obj_", stride), fmt.Sprint("kps_", stride))
	}
	n, err := dnn.Load(model, bundle.Input{Width: size.X, Height: size.Y, BGR: true, Deviation: 1}, outputs...)
	if err != nil {
		return nil, err
	}
	return &network{n, n.NewPicture()}, nil
}

// detect returns the faces in the view, the surest first.
func (n *network) detect(least float64) []face {
	var cells []face
	outputs := n.Run(n.view)
	for grid, stride := range strides {
		classes, objects, points := outputs[3*grid], outputs[3*grid+1], outputs[3*grid+2]
		for cell, class := range classes {
			f := face{score: math.Sqrt(float64(class * objects[cell]))}
			if !(f.score >= least) {
				continue
			}
			corner := capture.PointOf(image.Pt(cell%(n.view.Rect.Dx()/stride), cell/(n.view.Rect.Dx()/stride)))
			for i := range f.landmarks {
				f.landmarks[i] = (corner + complex(float64(points[10*cell+2*i]), float64(points[10*cell+2*i+1]))) * complex(float64(stride), 0)
			}
			cells = append(cells, f)
		}
	}
	slices.SortFunc(cells, func(a, b face) int { return cmp.Compare(b.score, a.score) })
	return merged(cells)
}

// merged averages the cells that have seen one face, which is steadier than the best alone.
func merged(cells []face) (faces []face) {
	const maxFaces = 12
	for len(cells) > 0 && len(faces) < maxFaces {
		best, reach := cells[0], cells[0].landmarks.Pose().Scale()*capture.CropEyeDistance
		mean, total := face{score: best.score}, 0.0
		cells = slices.DeleteFunc(cells, func(cell face) bool {
			if cmplx.Abs(cell.landmarks.Centre()-best.landmarks.Centre()) > reach {
				return false
			}
			weight := math.Pow(cell.score, 8)
			total += weight
			for i, p := range cell.landmarks {
				mean.landmarks[i] += (p - mean.landmarks[i]) * complex(weight/total, 0)
			}
			return true
		})
		faces = append(faces, mean)
	}
	return faces
}
