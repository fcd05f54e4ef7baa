package camera

import (
	"errors"
	"fmt"
	"image"
	"io"
	"time"

	"gocv.io/x/gocv"

	"mien/capture"
)

const maxVideoPixels = 4096 * 2304

// A recording is a video file.
type recording struct {
	*video
	interval time.Duration
	position int
}

func openRecording(path string) (*recording, error) {
	if err := requireRegular(path); err != nil {
		return nil, err
	}
	// Containers only: a playlist could name other files and URLs. The prefix keeps a name such as "http:x" a file name.
	v, err := openFFmpeg("file:"+path, "format_whitelist=mov,matroska,avi,mpeg,mpegts,mpegvideo,ogg,flv,asf,yuv4mpegpipe")
	if err != nil {
		return nil, errors.New("not a picture or video that mien reads (JPEG, HEIC, AVIF, PNG, WebP, TIFF, BMP; MP4, MOV, MKV, WebM, AVI, MPEG, Ogg), or cut short")
	}
	if width, height := v.size(); width*height > maxVideoPixels {
		return nil, errors.Join(fmt.Errorf("the video has %dx%d pixels; the limit is 4096x2304", width, height), v.Close())
	}
	v.turnUpright()
	rate := v.Get(gocv.VideoCaptureFPS)
	if !(rate >= 1 && rate <= 240) {
		rate = 25 // FFmpeg's own guess for a stream that does not say
	}
	return &recording{video: v, interval: time.Duration(float64(time.Second) / rate)}, nil
}

// Memory is an estimate, since OpenCV does not tell how many frames the codec refers back to.
func (r *recording) Memory() int64 {
	const (
		pixelFormat = 46 // a property that gocv does not name
		references  = 8
		bgr         = 3
	)
	perFrame := 4 // 10 bits, or colour at full resolution
	if r.Get(pixelFormat) == r.ToCodec("I420") {
		perFrame = 2
	}
	width, height := r.size()
	stored := image.Pt(width, height)
	shown := r.shown(stored)
	// FFmpeg has a copy in BGR, and threads.c leaves it two frames to work on.
	perPixel := bgr + perFrame*(references+2)
	if shown != stored {
		perPixel += bgr
	}
	return int64(width)*int64(height)*int64(perPixel) + int64(shown.X)*int64(shown.Y)*frameBytes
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

func (r *recording) Close() error {
	defer releaseFreed()
	return r.video.Close()
}

// turnUpright follows the display matrix with which a phone says how it was held.
func (v *video) turnUpright() {
	const orientationMeta, orientationAuto = 48, 49 // properties that gocv does not name
	v.Set(orientationAuto, 1)
	if angle := int(v.Get(orientationMeta)) % 180; angle != 90 && angle != -90 {
		return
	}
	v.pixel = 1 / v.pixel // on its side, a wide pixel is a tall one
	// OpenCV 4.6 reads the angle anticlockwise and turns clockwise.
	if isOpenCV46 {
		v.mend = func(picture *gocv.Mat) bool {
			gocv.Rotate(*picture, picture, gocv.Rotate180Clockwise)
			return true
		}
	}
}
