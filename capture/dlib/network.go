package dlib

import (
	"sync"

	"mien/capture"
	"mien/solver/vec"
)

const dimensions = 128

// A Network is the ResNet of 29 convolutions that embeds a face.
type Network struct {
	stem       convolution
	blocks     []block
	projection *vec.Factor
	workspaces sync.Pool
}

// A block adds two convolutions of its input to that input.
type block struct {
	first, second convolution
	stride        int
}

type workspace struct {
	current, inner, next tensor
	scratch              [2]vec.Matrix
}

// NewNetwork parses the embedding network.
func NewNetwork(model []byte) *Network {
	f := &file{model}
	n := &Network{stem: f.convolution(7, 2)}
	n.workspaces.New = func() any { return new(workspace) }
	for level, blocks := range []int{3, 4, 3, 3, 1} {
		for i := range blocks {
			stride := 1
			if level > 0 && i == 0 {
				stride = 2
			}
			n.blocks = append(n.blocks, block{f.convolution(3, stride), f.convolution(3, 1), stride})
		}
	}
	weights, outputs := f.layer(fullyConnected), dimensions
	n.projection = vec.NewFactor(vec.Matrix{Rows: len(weights) / outputs, Cols: outputs, Data: weights})
	return n
}

// Embed returns the network's output for a face, as dlib computes it.
func (n *Network) Embed(crop capture.Crop) capture.Embedding {
	embedding := make(capture.Embedding, dimensions)
	w := n.workspaces.Get().(*workspace)
	defer n.workspaces.Put(w)

	w.current.load(crop)
	n.stem.apply(&w.inner, &w.current, &w.scratch)
	w.current.rectifiedMaxPool(&w.inner)
	for i := range n.blocks {
		n.blocks[i].apply(w)
	}
	pixels := w.current.Rows
	for i := range pixels {
		vec.MulAdd(vec.RowVector(embedding), w.current.Slice(i, i+1), n.projection)
	}
	vec.Scale(embedding, 1/float32(pixels))
	return embedding
}

func (b *block) apply(w *workspace) {
	b.first.apply(&w.inner, &w.current, &w.scratch)
	w.inner.rectify()
	b.second.apply(&w.next, &w.inner, &w.scratch)
	if b.stride == 2 {
		w.inner.averagePool(&w.current, w.next.Cols)
		w.current, w.inner = w.inner, w.current
	}
	w.current.add(&w.next)
	w.current.rectify()
}
