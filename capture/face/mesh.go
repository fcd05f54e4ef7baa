package face

import (
	"math"

	"gonum.org/v1/gonum/spatial/r3"

	"mien/capture"
	"mien/capture/warp"
)

// Points of MediaPipe's mesh. An opening is its two corners, and then pairs of points across it.
var (
	eyes = [2][]int{{33, 133, 160, 144, 159, 145, 158, 153}, {263, 362, 387, 373, 386, 374, 385, 380}}
	lips = []int{78, 308, 82, 87, 13, 14, 312, 317}
	// Pairs from left to right, and from top to bottom, that speech leaves in place.
	across, down = []int{234, 454, 33, 263, 127, 356}, []int{10, 2, 109, 98, 338, 327, 151, 152}
)

type meshPoints []float32

// Mesh runs the face mesh on a crop.
func (s *lifeSensor) Mesh(face *capture.Face) (capture.Mesh, bool) {
	const lower = 12i // the mesh expects the face in the middle
	outputs := s.mesh.Run(warp.Crop(face.Crop.RGBA, capture.Similarity{Turn: 1, Shift: lower}).RGBA)
	points, presence := meshPoints(outputs[0]), outputs[1][0]
	facing := r3.Unit(r3.Cross(points.span(down), points.span(across)))
	return capture.Mesh{
		Heading: complex(math.Asin(facing.X), math.Asin(facing.Y)) * 180 / math.Pi,
		Lids:    [2]float64{points.opening(eyes[0]), points.opening(eyes[1])},
		Lips:    points.opening(lips),
	}, presence > 0
}

func (p meshPoints) at(i int) r3.Vec {
	return r3.Vec{X: float64(p[3*i]), Y: float64(p[3*i+1]), Z: float64(p[3*i+2])}
}

// span is the mean step from the first point of each pair to the second.
func (p meshPoints) span(pairs []int) (mean r3.Vec) {
	for i := 0; i < len(pairs); i += 2 {
		mean = r3.Add(mean, r3.Scale(2/float64(len(pairs)), r3.Sub(p.at(pairs[i+1]), p.at(pairs[i]))))
	}
	return mean
}

func (p meshPoints) opening(points []int) float64 {
	return r3.Norm(p.span(points[2:])) / r3.Norm(p.span(points[:2]))
}
