package face

import (
	"cmp"
	"fmt"

	"mien/capture"
	"mien/capture/bundle"
	"mien/capture/dlib"
	"mien/capture/dnn"
	"mien/capture/violajones"
	"mien/capture/yunet"
)

// Models are the pretrained files, loaded. This is the one place that knows which ones run.
type Models struct {
	Recogniser capture.Recogniser
	// Life is nil on the fallback.
	Life capture.LifeSensor
	// Fallback is true for Viola-Jones and dlib.
	Fallback    bool
	newDetector func() (capture.Detector, error)
}

// Installed loads the models beside the running program. Unless bundleFile is empty, it names another recogniser.
func Installed(bundleFile string) (_ *Models, err error) {
	var own *bundle.Bundle
	if bundleFile != "" {
		if own, err = bundle.Load(bundleFile); err != nil {
			return nil, err
		}
	}
	return Load(bundle.Installed(), own)
}

// Load loads the models in a folder. Unless own is nil, it takes the place of their recogniser.
func Load(dir string, own *bundle.Bundle) (*Models, error) {
	m, loadDetector := &Models{Fallback: bundle.HoldsFallback(dir)}, loadYuNet
	if m.Fallback {
		loadDetector = loadViolaJones
	}
	var err error
	if m.newDetector, err = loadDetector(dir); err == nil {
		m.Recogniser, err = newRecogniser(dir, cmp.Or(own, bundle.BuiltIn(dir)), m.newDetector)
	}
	if err == nil && !m.Fallback {
		m.Life, err = loadLifeSensor(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("the pretrained models cannot be used: %w", err)
	}
	return m, nil
}

func loadNetwork(dir string, file bundle.File, input bundle.Input, outputs ...string) (*dnn.Network, error) {
	model, err := file.Read(dir)
	if err != nil {
		return nil, err
	}
	network, err := dnn.Load(model, input, outputs...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return network, nil
}

func loadYuNet(dir string) (func() (capture.Detector, error), error) {
	model, err := bundle.YuNet.Read(dir)
	return func() (capture.Detector, error) { return yunet.New(model) }, err
}

func loadViolaJones(dir string) (func() (capture.Detector, error), error) {
	model, err := bundle.DlibLandmarks.Read(dir)
	if err != nil {
		return nil, err
	}
	predictor := dlib.NewPredictor(model)
	return func() (capture.Detector, error) { return violajones.New(dir, predictor) }, nil
}

// NewTracker returns a tracker with a detector of its own.
func (m *Models) NewTracker() (capture.Tracker, error) {
	detector, err := m.newDetector()
	if err != nil {
		return nil, err
	}
	return &tracker{Detector: detector, cover: m.Recogniser.Bundle().Cover}, nil
}
