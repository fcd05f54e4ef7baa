package camera

import (
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	_ "image/png" // to know a picture, and its size, from its header
	"io"
	"os"
	"time"

	"gocv.io/x/gocv"
	_ "golang.org/x/image/bmp" // likewise
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"mien/capture"
)

const (
	maxPicturePixels = 110e6
	maxVideoPixels   = 4096 * 2304
)

// OpenFile opens a picture or a video by its content, whatever its name. The
// frames come as fast as they are decoded.
func OpenFile(path string) (capture.Source, error) {
	if err := requireRegular(path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, format, err := image.DecodeConfig(file)
	switch {
	case errors.Is(err, image.ErrFormat):
		return openRecording(path)
	case err != nil:
		return nil, fmt.Errorf("damaged picture: %w", err)
	case header.Width*header.Height > maxPicturePixels || max(header.Width, header.Height) > 1<<16:
		return nil, fmt.Errorf("the picture has %dx%d pixels; the limit is %.0f million", header.Width, header.Height, maxPicturePixels/1e6)
	case format == "jpeg" && isCutShort(file):
		return nil, errors.New("damaged picture: it is cut short")
	}
	return &picture{path: path}, nil
}

// requireRegular keeps a named pipe from hanging whoever opens it.
func requireRegular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	return err
}

// isCutShort notices a JPEG whose missing part OpenCV would paint grey.
func isCutShort(file *os.File) bool {
	const endOfImage = "\xff\xd9"
	size, _ := file.Seek(0, io.SeekEnd)
	end := make([]byte, len(endOfImage))
	if _, _ = file.ReadAt(end, size-int64(len(end))); string(end) == endOfImage {
		return false
	}
	_, err := jpeg.Decode(io.NewSectionReader(file, 0, size)) // phones append things to whole pictures
	_, unsupported := errors.AsType[jpeg.UnsupportedError](err)
	return err != nil && !unsupported
}

type picture struct {
	path string
	read bool
}

func (p *picture) Read(frame *capture.Frame) error {
	if p.read {
		return io.EOF
	}
	p.read = true
	decoded := gocv.IMRead(p.path, gocv.IMReadColor) // turns it upright by its EXIF tag
	defer decoded.Close()
	if decoded.Empty() {
		return errors.New("damaged picture: it cannot be decoded")
	}
	fill(frame, decoded)
	frame.Time, frame.Still = time.Time{}, true
	return nil
}

func (*picture) Close() error { return nil }
