package face

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"mien/capture"
	"mien/capture/dlib"
)

// Models are the pretrained files, loaded.
type Models struct {
	Embedder  capture.Embedder
	dir       string
	predictor *dlib.Predictor
}

// Installed loads the models at ../share/mien from the running program.
func Installed() (*Models, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return Load(filepath.Join(program, "../../share/mien"))
}

// Load loads the models in a folder.
func Load(dir string) (*Models, error) {
	m := &Models{dir: dir}
	var loading errgroup.Group
	loading.Go(func() (err error) { m.Embedder, err = dlib.LoadNetwork(dir); return err })
	loading.Go(func() (err error) { m.predictor, err = dlib.LoadPredictor(dir); return err })
	if err := loading.Wait(); err != nil {
		return nil, fmt.Errorf("the pretrained models, which make fetches: %w", err)
	}
	return m, nil
}
