package dlib

import (
	"image"

	"mien/capture"
)

// The shape of the five-point model.
const (
	treeDepth   = 4
	treeLeaves  = 1 << treeDepth
	stageProbes = 800
)

// A Predictor finds landmarks with Kazemi and Sullivan's cascade of regression
// trees. It works in a box around the face, whose corners are 0 and 1+1i. It
// is safe for concurrent use.
type Predictor struct {
	mean   capture.Landmarks
	stages []stage
}

// A stage reads pixels near the current landmarks, and lets its trees move them.
type stage struct {
	probes [stageProbes]struct {
		landmark int
		offset   capture.Point
	}
	splits [][treeLeaves - 1]split
	steps  [][treeLeaves][len(capture.Landmarks{})]complex64
}

type split struct {
	first, second uint16
	threshold     float32
}

// InCrop is where the landmarks lie in a crop that is aligned as dlib's network was trained: the
// outer and inner corner of the eye on the picture's right, the same of the other eye, and the base of the nose.
var InCrop = capture.Landmarks{110.22 + 46.04i, 89.01 + 47.58i, 36.81 + 46.06i, 58.02 + 47.59i, 73.52 + 87.19i}.
	Moved(capture.Similarity{Turn: 1, Shift: capture.PointOf(capture.Inner.Min)})

// NewPredictor parses the landmark model.
func NewPredictor(model []byte) *Predictor {
	f := &file{model}
	f.int() // version
	p := &Predictor{mean: f.landmarks()}
	p.stages = make([]stage, f.int())
	for i := range p.stages {
		p.stages[i].readTrees(f)
	}
	f.int()
	for i := range p.stages {
		for j := range f.int() {
			p.stages[i].probes[j].landmark = f.int()
		}
	}
	f.int()
	for i := range p.stages {
		for j := range f.int() {
			p.stages[i].probes[j].offset = complex(f.float(), f.float())
		}
	}
	return p
}

func (s *stage) readTrees(f *file) {
	trees := f.int()
	s.splits = make([][treeLeaves - 1]split, trees)
	s.steps = make([][treeLeaves][5]complex64, trees)
	for tree := range trees {
		for i := range f.int() {
			s.splits[tree][i] = split{uint16(f.int()), uint16(f.int()), float32(f.float())}
		}
		for leaf := range f.int() {
			for i, step := range f.landmarks() {
				s.steps[tree][leaf][i] = complex64(step)
			}
		}
	}
}

func (f *file) landmarks() (l capture.Landmarks) {
	f.int() // rows
	f.int() // columns
	for i := range l {
		l[i] = complex(f.float(), f.float())
	}
	return l
}

// BoxAround returns the box in which the average face has the given landmarks.
func (p *Predictor) BoxAround(l capture.Landmarks) capture.Similarity { return p.mean.Onto(l) }

// A Tone gives the grey level that the trees see for each sum of a pixel's colours.
type Tone [3*255 + 1]float32

// NewTone returns the tone that multiplies grey levels, up to white.
func NewTone(gain float32) *Tone {
	tone := new(Tone)
	for sum := range tone {
		tone[sum] = min(gain*float32(sum)/3, 255)
	}
	return tone
}

// Predict returns the landmarks of the face in box, which may be tilted.
func (p *Predictor) Predict(picture *image.RGBA, tone *Tone, box capture.Similarity) capture.Landmarks {
	shape := p.mean
	var pixels [stageProbes]float32
	for i := range p.stages {
		stage := &p.stages[i]
		stage.probe(&pixels, picture, tone, shape.Moved(box), box.Turn*p.mean.Onto(shape).Turn)
		for j, step := range stage.vote(&pixels) {
			shape[j] += complex128(step)
		}
	}
	return shape.Moved(box)
}

func (s *stage) probe(pixels *[stageProbes]float32, picture *image.RGBA, tone *Tone, anchors capture.Landmarks, turn complex128) {
	width, height := float64(picture.Rect.Dx()), float64(picture.Rect.Dy())
	for i := range s.probes {
		at := anchors[s.probes[i].landmark] + turn*s.probes[i].offset
		x, y := real(at)+0.5, imag(at)+0.5
		pixels[i] = 0
		if x >= 0 && x < width && y >= 0 && y < height {
			pixel := picture.Pix[int(y)*picture.Stride+4*int(x):][:3]
			pixels[i] = tone[int(pixel[0])+int(pixel[1])+int(pixel[2])]
		}
	}
}

// vote sums the steps at the leaves that the pixels lead to. It descends a
// batch of trees level by level, so that their cache misses overlap.
func (s *stage) vote(pixels *[stageProbes]float32) (sum [5]complex64) {
	const batch = 64
	for start := 0; start < len(s.splits); start += batch {
		trees := s.splits[start:min(start+batch, len(s.splits))]
		var nodes [batch]uint8
		for range treeDepth {
			for i := range trees {
				split := &trees[i][nodes[i]]
				var right uint8
				if pixels[split.first]-pixels[split.second] <= split.threshold {
					right = 1
				}
				nodes[i] = 2*nodes[i] + 1 + right
			}
		}
		for i := range trees {
			for j, step := range &s.steps[start+i][nodes[i]-(treeLeaves-1)] {
				sum[j] += step
			}
		}
	}
	return sum
}
