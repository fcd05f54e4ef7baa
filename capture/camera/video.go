package camera

import (
	"errors"
	"os"
	"strings"
	"sync"
	"time"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/internal/support/opencv"
)

// OpenCV takes these settings only from the environment.
func init() {
	// FFmpeg's messages quote URLs, passwords included.
	_ = os.Setenv("OPENCV_FFMPEG_LOGLEVEL", "-8")
	// In seconds. A read cannot be cancelled, and holds the device meanwhile.
	_ = os.Setenv("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "3")
	// Set before there are threads to read the environment, since only a new name moves it.
	_ = os.Setenv(ffmpegOptions, "")
}

const ffmpegOptions = "OPENCV_FFMPEG_CAPTURE_OPTIONS"

// isOpenCV46 marks the version of Debian 12 and Ubuntu 24.04, which has two faults to undo.
var isOpenCV46 = strings.HasPrefix(gocv.OpenCVVersion(), "4.6.")

// A video is anything that OpenCV reads frames from.
type video struct {
	*gocv.VideoCapture
	shape
	decoded, stretched gocv.Mat
	// mend, if set, turns what OpenCV delivers into an upright BGR picture, or reports that it is none.
	mend func(*gocv.Mat) bool
}

func openVideo(name string, backend gocv.VideoCaptureAPI) (*video, error) {
	opened, err := gocv.VideoCaptureFileWithAPI(name, backend)
	if err != nil {
		_ = opened.Close()
		return nil, errors.New("it cannot be opened") // gocv's error adds only the name, which may hold a password
	}
	return &video{VideoCapture: opened, pixel: 1, decoded: gocv.NewMat(), stretched: gocv.NewMat()}, nil
}

// ffmpegOpening guards the options. It costs nothing: OpenCV opens one at a time anyway.
var ffmpegOpening sync.Mutex

func openFFmpeg(name string, options ...string) (*video, error) {
	ffmpegOpening.Lock()
	defer ffmpegOpening.Unlock()
	_ = os.Setenv(ffmpegOptions, strings.ReplaceAll(strings.Join(options, "|"), "=", ";"))
	v, err := openVideo(name, gocv.VideoCaptureFFmpeg)
	if err == nil {
		v.pixel = v.statedPixel()
	}
	return v, err
}

func (v *video) read(frame *capture.Frame) bool {
	if !v.Read(&v.decoded) || v.decoded.Empty() || v.mend != nil && !v.mend(&v.decoded) || v.decoded.Type() != gocv.MatTypeCV8UC3 {
		return false
	}
	fill(frame, v.withSquarePixels())
	frame.Still = false
	return true
}

// stamp is the last frame's time by the source's own clock.
func (v *video) stamp() time.Duration {
	return time.Duration(v.Get(gocv.VideoCapturePosMsec) * float64(time.Millisecond))
}

func (v *video) size() (width, height int) {
	return int(v.Get(gocv.VideoCaptureFrameWidth)), int(v.Get(gocv.VideoCaptureFrameHeight))
}

func (v *video) Close() error {
	return errors.Join(v.VideoCapture.Close(), v.decoded.Close(), v.stretched.Close())
}

func fill(frame *capture.Frame, bgr gocv.Mat) {
	frame.Resize(bgr.Cols(), bgr.Rows())
	view := opencv.View(&frame.Image)
	defer view.Close()
	gocv.CvtColor(bgr, &view, gocv.ColorBGRToRGBA)
}
