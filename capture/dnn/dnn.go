// Package dnn runs ONNX networks on pictures, through OpenCV. gocv catches no
// C++ exception, so a network must be one that is known to load and to fit its input.
package dnn

import (
	"errors"
	"image"
	"runtime/debug"
	"slices"
	"sync"

	"gocv.io/x/gocv"

	"mien/capture/bundle"
	"mien/capture/onnx"
	_ "mien/internal/support/opencv" // for its setting of threads
)

// A Network is safe for concurrent use, and runs one picture at a time.
type Network struct {
	input   bundle.Input
	outputs []string

	mu   sync.Mutex
	net  gocv.Net
	blob gocv.Mat
}

// Load prepares a model for pictures of one size, and for the named outputs or else its only one.
func Load(model []byte, input bundle.Input, outputs ...string) (*Network, error) {
	plain, err := onnx.Expand(model)
	if err != nil {
		return nil, err
	} else if len(plain) != len(model) {
		debug.FreeOSMemory() // OpenCV copies the weights in C, and cannot reuse what unpacking them has left
	}
	net, err := gocv.ReadNetFromONNXBytes(plain)
	if err != nil {
		return nil, err
	}
	return &Network{input: input, outputs: outputs, net: net, blob: gocv.NewMatWithSizes([]int{1, 3, input.Height, input.Width}, gocv.MatTypeCV32F)}, nil
}

// NewPicture returns a blank one of the size that Run takes.
func (n *Network) NewPicture() *image.RGBA {
	return image.NewRGBA(image.Rect(0, 0, n.input.Width, n.input.Height))
}

// Run returns the values of each output.
func (n *Network) Run(picture *image.RGBA) (outputs [][]float32) {
	n.mu.Lock()
	defer n.mu.Unlock()
	planes, _ := n.blob.DataPtrFloat32() // it is of that type
	n.fill(planes, picture)
	n.net.SetInput(n.blob, "")
	var results []gocv.Mat
	if n.outputs == nil {
		results = []gocv.Mat{n.net.Forward("")}
	} else {
		results = n.net.ForwardLayers(n.outputs)
	}
	for _, result := range results {
		values, _ := result.DataPtrFloat32() // another type gives none, which every caller refuses
		outputs = append(outputs, slices.Clone(values))
		_ = result.Close()
	}
	return outputs
}

func (n *Network) fill(planes []float32, picture *image.RGBA) {
	pixels := len(planes) / 3
	red, green, blue := planes[:pixels], planes[pixels:][:pixels], planes[2*pixels:]
	if n.input.BGR {
		red, blue = blue, red
	}
	var level [256]float32
	for i := range level {
		level[i] = (float32(i) - n.input.Mean) / n.input.Deviation
	}
	for i := range pixels {
		pixel := picture.Pix[4*i:][:3]
		red[i], green[i], blue[i] = level[pixel[0]], level[pixel[1]], level[pixel[2]]
	}
}

// Close frees what OpenCV holds.
func (n *Network) Close() error { return errors.Join(n.net.Close(), n.blob.Close()) }
