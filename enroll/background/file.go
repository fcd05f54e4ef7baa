package background

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"sync"

	"github.com/fxamacker/cbor/v2"

	"mien/capture"
	"mien/capture/dct"
	"mien/internal/support/files"
	"mien/solver/eigenface"
	"mien/solver/gmm"
	"mien/solver/jfa"
)

// A model file is the magic, a version byte, the contents in CBOR, and the
// SHA-256 of all that.
const (
	magic       = "mien background\n"
	version     = 1
	maxFileSize = 16 << 20
)

type contents struct {
	UBM        gmm.Parameters
	JFA        jfa.Parameters
	Eigenfaces eigenface.Parameters
	People     int
}

//go:embed default.model
var defaultFile []byte

// Default returns the model that is built in.
var Default = sync.OnceValue(func() *Model {
	m, err := Decode(defaultFile)
	if err != nil {
		panic(err)
	}
	return m
})

// Load reads a model file.
func Load(path string) (*Model, error) {
	data, err := files.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	m, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (c contents) encode() ([]byte, error) {
	body, err := cbor.Marshal(c)
	file := append(append([]byte(magic), version), body...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...), err
}

// Decode parses and checks a model file.
func Decode(file []byte) (*Model, error) {
	rest, ok := bytes.CutPrefix(file, []byte(magic))
	if !ok || len(rest) <= sha256.Size {
		return nil, errors.New("not a background model; make one with mien-lab train")
	}
	if rest[0] != version {
		return nil, fmt.Errorf("a background model of format %d; this mien reads format %d", rest[0], version)
	}
	end := len(file) - sha256.Size
	sum := sha256.Sum256(file[:end])
	if !bytes.Equal(sum[:], file[end:]) {
		return nil, errors.New("the background model is damaged or cut short")
	}
	var c contents
	decoder, _ := cbor.DecOptions{MaxArrayElements: maxFileSize}.DecMode()
	if err := decoder.Unmarshal(file[len(magic)+1:end], &c); err != nil {
		return nil, err
	}
	return c.prepare(fmt.Sprintf("%x", sum[:8]))
}

func (c contents) prepare(fingerprint string) (m *Model, err error) {
	m = &Model{People: c.People, Fingerprint: fingerprint}
	if c.UBM.Means.Cols != dct.Dim || len(c.UBM.Weights) != components {
		return nil, fmt.Errorf("the UBM does not have %d components over DCTmod2xy features", components)
	}
	if m.UBM, err = gmm.New(c.UBM); err != nil {
		return nil, err
	}
	if m.JFA, err = jfa.New(c.JFA, m.UBM); err != nil {
		return nil, err
	}
	if m.Eigenfaces, err = eigenface.New(c.Eigenfaces, capture.PatchPixels); err != nil {
		return nil, err
	}
	return m, nil
}
