package camera

import (
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // to know a picture, and its size, from its header
	_ "image/png"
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
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	header, _, err := image.DecodeConfig(file)
	switch {
	case errors.Is(err, image.ErrFormat):
		return openRecording(path)
	case err != nil:
		return nil, fmt.Errorf("damaged picture: %w", err)
	case header.Width*header.Height > maxPicturePixels || max(header.Width, header.Height) > 1<<16:
		return nil, fmt.Errorf("the picture has %dx%d pixels; the limit is %.0f million", header.Width, header.Height, maxPicturePixels/1e6)
	}
	return &picture{path: path}, nil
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

// A recording is a video file.
type recording struct {
	*video
	interval time.Duration
	position int
}

func openRecording(path string) (*recording, error) {
	// The prefix keeps a name such as "http:x" a file name.
	v, err := openVideo("file:"+path, gocv.VideoCaptureFFmpeg)
	if err != nil {
		return nil, errors.New("not a picture or video that mien reads (JPEG, PNG, WebP, TIFF, BMP; MP4, MOV, MKV, WebM, AVI, MPEG, Ogg), or cut short")
	}
	if width, height := v.Get(gocv.VideoCaptureFrameWidth), v.Get(gocv.VideoCaptureFrameHeight); width*height > maxVideoPixels {
		return nil, errors.Join(fmt.Errorf("the video has %.0fx%.0f pixels; the limit is 4096x2304", width, height), v.Close())
	}
	rate := v.Get(gocv.VideoCaptureFPS)
	if !(rate >= 1 && rate <= 240) {
		rate = 25 // FFmpeg's own guess for a stream that does not say
	}
	return &recording{video: v, interval: time.Duration(float64(time.Second) / rate)}, nil
}

func (r *recording) Read(frame *capture.Frame) error {
	if !r.read(frame) {
		if r.position == 0 {
			return errors.New("damaged video: no frame can be decoded")
		}
		return io.EOF
	}
	frame.Time = time.Time{}.Add(time.Duration(r.position) * r.interval)
	r.position++
	return nil
}
