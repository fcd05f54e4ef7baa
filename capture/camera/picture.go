package camera

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg" // to know a picture, and its size, from its header
	_ "image/png"
	"io"
	"os"
	"time"

	"gocv.io/x/gocv"
	_ "golang.org/x/image/bmp" // likewise
	_ "golang.org/x/image/webp"

	"mien/capture"
)

const (
	maxPicturePixels = 110e6
	// frameBytes is what each pixel takes that is delivered: OpenCV's BGR, and the frame's RGBA.
	frameBytes = 3 + 4
)

// A decoding is one way to read a picture.
type decoding struct {
	flag gocv.IMReadFlag // each turns it upright by its EXIF tag
	// pixelBytes is the memory that it takes for each pixel of the file.
	pixelBytes float64
}

type picture struct {
	path   string
	flag   gocv.IMReadFlag
	memory int64
	read   bool
}

// openPicture picks the sharpest decoding that fits in memory. It returns image.ErrFormat for what is no picture.
func openPicture(path string) (capture.Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if isHEIF(file) {
		return openHEIF(path)
	}
	header, format, err := image.DecodeConfig(struct {
		*bufio.Reader
		io.ReaderAt
	}{bufio.NewReader(file), file})
	pixels := float64(header.Width) * float64(header.Height)
	if err == nil && (pixels > maxPicturePixels || max(header.Width, header.Height) > 1<<16) {
		return nil, fmt.Errorf("the picture has %dx%d pixels; the limit is %.0f million", header.Width, header.Height, maxPicturePixels/1e6)
	}
	var ways []decoding
	if err == nil {
		ways, err = decodings(file, format, header)
	}
	if err != nil {
		return nil, damaged(err)
	}
	for _, way := range ways {
		if err = checkMemory(image.Pt(header.Width, header.Height), way.pixelBytes); err == nil {
			return &picture{path: path, flag: way.flag, memory: int64(pixels * way.pixelBytes)}, nil
		}
	}
	return nil, err
}

func damaged(cause error) error { return fmt.Errorf("damaged picture: %w", cause) }

func checkMemory(size image.Point, pixelBytes float64) error {
	if float64(size.X)*float64(size.Y)*pixelBytes <= capture.MaxPictureMemory {
		return nil
	}
	return fmt.Errorf("the picture has %dx%d pixels; the limit for its kind is %d million: scale it down, or save it as a baseline JPEG",
		size.X, size.Y, int(capture.MaxPictureMemory/pixelBytes/1e6))
}

// decodings lists the ways to read a picture, the sharpest first.
func decodings(file *os.File, format string, header image.Config) ([]decoding, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	pixelBytes := float64(frameBytes)
	switch format {
	case "jpeg": // only libjpeg can leave pixels out as it goes
		held, err := coefficientBytes(bufio.NewReader(io.NewSectionReader(file, 0, size)))
		return []decoding{
			{gocv.IMReadColor, held + frameBytes},
			{gocv.IMReadReducedColor2, held + frameBytes/4.},
			{gocv.IMReadReducedColor4, held + frameBytes/16.},
		}, err
	case "webp": // its decoder holds the file, and a lossless picture once more
		pixelBytes += 4 + float64(size)/float64(max(header.Width*header.Height, 1))
	case "tiff": // one strip may be the whole picture, at its own depth
		if pixelBytes += 4; header.ColorModel == color.RGBA64Model {
			pixelBytes += 4
		}
	}
	return []decoding{{gocv.IMReadColor, pixelBytes}}, nil
}

func (p *picture) Memory() int64 { return p.memory }

func (p *picture) Read(frame *capture.Frame) error {
	if p.read {
		return io.EOF
	}
	p.read = true
	decoded := gocv.IMRead(p.path, p.flag)
	defer decoded.Close()
	if decoded.Empty() {
		return damaged(errors.New("it cannot be decoded"))
	}
	fill(frame, decoded)
	frame.Time, frame.Still = time.Time{}, true
	return nil
}

func (*picture) Close() error { return nil }
