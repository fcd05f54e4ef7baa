package bundle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"mien/internal/support/files"
)

// A File is a pretrained one, which is used only if it has its SHA-256.
type File struct {
	Name   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// The pretrained files beside those of the recognisers.
var (
	YuNet       = File{"face_detection_yunet_2023mar.onnx", "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4"}
	FaceMesh    = File{"face_landmark.onnx", "2ece916c568172aafde5d8beaf0198c65b10691a618e551c4b1015a32116e326"}
	MiniFASNets = [2]File{
		{"MiniFASNetV2.onnx", "4eed38f0bde33c9b805942a5f25e42ce1161e2bda545254be622be957727794e"},
		{"MiniFASNetV1SE.onnx", "d819a69bac6b9ade2a0f4d9b60b618e1260f7bf3ba1fddff6c5d82131cb1083f"},
	}
	DlibLandmarks = File{"shape_predictor_5_face_landmarks.dat", "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888"}
)

const maxFileSize = 1 << 30

// FileAt describes the file that is at a path now.
func FileAt(path string) (File, error) {
	data, err := files.Read(path, maxFileSize)
	return File{path, checksum(data)}, err
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Read returns the file from a folder, unless its name is an absolute path.
func (f File) Read(dir string) ([]byte, error) {
	path := f.Name
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	data, err := files.Read(path, maxFileSize)
	if err == nil && checksum(data) != f.SHA256 {
		return nil, fmt.Errorf("%s is damaged or another model: its SHA-256 is not %s", path, f.SHA256)
	}
	return data, err
}

// Installed is the folder of models, at ../share/mien from the running program.
func Installed() string {
	program, _ := os.Executable()
	return filepath.Join(program, "../../share/mien")
}

// HoldsFallback reports whether a folder was set up with the fallback models. That
// takes a file which says so: standard models that are missing or damaged never lead to them.
func HoldsFallback(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "fallback"))
	return !errors.Is(err, fs.ErrNotExist)
}

// FallbackAdvice says what the fallback means, and how to leave it.
const FallbackAdvice = "They refuse more people than the standard ones. To get those, build mien again where their makers can be reached, or with: make MODELS=FOLDER"

// Check returns what is wrong with the files that a daemon would load from a folder.
func Check(dir string) (err error) {
	needed := []File{YuNet, SFace().Network.File, FaceMesh, MiniFASNets[0], MiniFASNets[1]}
	if HoldsFallback(dir) {
		needed = []File{DlibLandmarks, Dlib().Network.File}
	}
	for _, file := range needed {
		_, fault := file.Read(dir)
		err = errors.Join(err, fault)
	}
	return err
}
