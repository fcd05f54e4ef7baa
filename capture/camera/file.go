package camera

import (
	"errors"
	"image"
	"os"

	"mien/capture"
)

// OpenFile opens a picture or a video by its content, whatever its name. The
// frames come as fast as they are decoded. The source is a capture.File.
func OpenFile(path string) (capture.Source, error) {
	if err := requireRegular(path); err != nil {
		return nil, err
	}
	source, err := openPicture(path)
	if errors.Is(err, image.ErrFormat) {
		return openRecording(path)
	}
	return source, err
}

// requireRegular keeps a named pipe from hanging whoever opens it.
func requireRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	return err
}
