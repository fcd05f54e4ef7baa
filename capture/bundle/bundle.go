// Package bundle describes the pretrained models without running them. A
// recogniser's bundle ties its network, its crop and its calibration together.
package bundle

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"sync"

	"mien/internal/support/files"
)

// Format is the version of a bundle's file.
const Format = 1

// cropLayout names how a face is placed in a capture.Crop. Another layout needs another calibration.
const cropLayout = "five points, 192 pixels"

// A Bundle is all that is particular to one recogniser. mien-lab fit makes it.
type Bundle struct {
	Format  int     `json:"format"`
	Name    string  `json:"name"`
	Network Network `json:"network"`
	// Fingerprint is that of the network for which the calibration was fitted.
	Fingerprint string `json:"fingerprint"`
	Calibration `json:"calibration"`
}

// A Network is a file, and how pictures go into it.
type Network struct {
	File
	// Input is zero for dlib's network, which is no ONNX file.
	Input Input `json:"input,omitzero"`
}

// An Input is three planes of (level - Mean) / Deviation.
type Input struct {
	Width     int     `json:"width"`
	Height    int     `json:"height"`
	BGR       bool    `json:"bgr"`
	Mean      float32 `json:"mean"`
	Deviation float32 `json:"deviation"`
}

// Fingerprint changes with anything that would change an embedding.
func (n Network) Fingerprint() string {
	in := n.Input
	return checksum(fmt.Appendln(nil, n.SHA256, in.Width, in.Height, in.BGR, in.Mean, in.Deviation, cropLayout))[:16]
}

var (
	//go:embed sface.json
	sface []byte
	//go:embed dlib.json
	dlib []byte

	// SFace is the standard recogniser.
	SFace = embedded(sface)
	// Dlib is the fallback's.
	Dlib = embedded(dlib)
)

// BuiltIn returns the recogniser that a folder of models was set up with.
func BuiltIn(dir string) *Bundle {
	if HoldsFallback(dir) {
		return Dlib()
	}
	return SFace()
}

func embedded(file []byte) func() *Bundle {
	return sync.OnceValue(func() (b *Bundle) {
		if err := json.Unmarshal(file, &b); err != nil {
			panic(err)
		}
		return b
	})
}

// Load reads a user's bundle, whose network may lie beside it.
func Load(path string) (*Bundle, error) {
	b := new(Bundle)
	if err := files.ReadJSON(path, Format, b); err != nil {
		return nil, err
	}
	if !filepath.IsAbs(b.Network.Name) {
		b.Network.Name = filepath.Join(filepath.Dir(path), b.Network.Name)
	}
	if err := b.Check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return b, nil
}

// Check refuses a calibration that is another network's, or none at all.
func (b *Bundle) Check() error {
	if b.Fingerprint != b.Network.Fingerprint() || !b.complete() {
		return fmt.Errorf("its calibration was not fitted for this network and input: run mien-lab fit")
	}
	return nil
}
