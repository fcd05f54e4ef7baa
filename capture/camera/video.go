package camera

import (
	"errors"
	"os"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/internal/opencv"
)

// OpenCV takes FFmpeg's options only from the environment.
func init() {
	// Containers only: a playlist could name other files and URLs.
	const formats = "mov,matroska,avi,mpeg,mpegts,mpegvideo,ogg,flv,asf,yuv4mpegpipe,rtsp"
	_ = os.Setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "format_whitelist;"+formats+"|rtsp_transport;tcp")
	// FFmpeg's messages quote URLs, passwords included.
	_ = os.Setenv("OPENCV_FFMPEG_LOGLEVEL", "-8")
}

// A video is anything that OpenCV reads frames from.
type video struct {
	*gocv.VideoCapture
	decoded gocv.Mat
}

func openVideo(name string, backend gocv.VideoCaptureAPI) (*video, error) {
	opened, err := gocv.VideoCaptureFileWithAPI(name, backend)
	if err != nil {
		_ = opened.Close()
		return nil, errors.New("cannot be opened") // gocv's error adds only the name, which may hold a password
	}
	return &video{opened, gocv.NewMat()}, nil
}

func (v *video) read(frame *capture.Frame) bool {
	if !v.Read(&v.decoded) || v.decoded.Empty() || v.decoded.Type() != gocv.MatTypeCV8UC3 {
		return false
	}
	fill(frame, v.decoded)
	frame.Still = false
	return true
}

func (v *video) Close() error {
	return errors.Join(v.VideoCapture.Close(), v.decoded.Close())
}

func fill(frame *capture.Frame, bgr gocv.Mat) {
	frame.Resize(bgr.Cols(), bgr.Rows())
	view := opencv.View(&frame.Image)
	defer view.Close()
	gocv.CvtColor(bgr, &view, gocv.ColorBGRToRGBA)
}
