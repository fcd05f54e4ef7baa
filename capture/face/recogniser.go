package face

import (
	"image"
	"sync"

	"mien/capture"
	"mien/capture/bundle"
	"mien/capture/dlib"
	"mien/capture/dnn"
	"mien/capture/warp"
	"mien/solver/vec"
)

type embedder func(capture.Crop) capture.Embedding

// A recogniser is a capture.Recogniser.
type recogniser struct {
	bundle *bundle.Bundle
	embed  embedder

	aligning sync.Mutex
	detector capture.Detector
}

func newRecogniser(dir string, b *bundle.Bundle, newDetector func() (capture.Detector, error)) (*recogniser, error) {
	load := onnxEmbedder
	if b.Network.SHA256 == bundle.Dlib().Network.SHA256 {
		load = dlibEmbedder
	}
	embed, err := load(dir, b)
	if err != nil {
		return nil, err
	}
	r := &recogniser{bundle: b, embed: embed}
	r.detector, err = newDetector()
	return r, err
}

func (r *recogniser) Bundle() *bundle.Bundle { return r.bundle }

func (r *recogniser) Embed(crop capture.Crop) capture.Embedding {
	embedding := r.embed(crop)
	vec.Normalize(embedding)
	return embedding
}

func (r *recogniser) Align(crop capture.Crop) capture.Crop {
	r.aligning.Lock()
	defer r.aligning.Unlock()
	crop.Brighten()
	return warp.Crop(crop.RGBA, r.detector.Align(crop.RGBA, capture.Detection{Pose: capture.Similarity{Turn: 1}}).Pose)
}

func dlibEmbedder(dir string, b *bundle.Bundle) (embedder, error) {
	model, err := b.Network.Read(dir)
	if err != nil {
		return nil, err
	}
	return dlib.NewNetwork(model).Embed, nil
}

// onnxEmbedder shows a network the part of a crop that capture.Template is for.
func onnxEmbedder(dir string, b *bundle.Bundle) (embedder, error) {
	input := b.Network.Input
	networks, err := dnn.NewPool(func() (*dnn.Network, error) { return loadNetwork(dir, b.Network.File, input) })
	if err != nil {
		return nil, err
	}
	const templateSide = 112
	pose := capture.FromTemplate.After(capture.Centred(image.Pt(input.Width, input.Height), templateSide/float64(input.Height), capture.Middle(image.Pt(templateSide, templateSide))))
	return func(crop capture.Crop) (embedding capture.Embedding) {
		view := image.NewRGBA(image.Rect(0, 0, input.Width, input.Height))
		warp.Into(view, crop.RGBA, pose)
		networks.With(func(network *dnn.Network) { embedding = network.Run(view)[0] })
		return embedding
	}, nil
}
