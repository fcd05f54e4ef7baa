package camera

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/jpeg"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/capture/v4l2"
)

// A device is a V4L2 camera.
type device struct {
	live
	path string
}

func openDevice(path string) (capture.Source, error) {
	mode, err := v4l2.BestMode(path)
	if err != nil {
		return nil, err
	}
	v, err := openVideo(path, gocv.VideoCaptureV4L2)
	if err != nil {
		return nil, cmp.Or(v4l2.Obstacle(path), err)
	}
	if err := v.setMode(mode); err != nil {
		_ = v.Close()
		return nil, cmp.Or(v4l2.Obstacle(path), err)
	}
	return &device{live{feed: v}, path}, nil
}

func (d *device) Read(frame *capture.Frame) error {
	err := d.live.Read(frame)
	if err == nil {
		return nil
	}
	if _, why := v4l2.Offers(d.path); errors.Is(why, v4l2.ErrGone) {
		return why
	}
	return err
}

// setMode sets the format and reads it back, since a device keeps what the
// last program left. OpenCV asks for 30 frames a second by itself. No other
// property may be set here: OpenCV would write it as a control.
func (v *video) setMode(want v4l2.Mode) error {
	v.Set(gocv.VideoCaptureFOURCC, float64(want.Format))
	if width, height := v.size(); width != want.Width || height != want.Height {
		v.Set(gocv.VideoCaptureFrameWidth, float64(want.Width))
		v.Set(gocv.VideoCaptureFrameHeight, float64(want.Height))
	}
	got := v4l2.Mode{Format: v4l2.Format(v.Get(gocv.VideoCaptureFOURCC))}
	got.Width, got.Height = v.size() // which a driver may round
	if pixels := got.Width * got.Height; !v.IsOpened() || got.Format != want.Format || pixels == 0 || pixels > maxVideoPixels {
		return fmt.Errorf("it was asked for %s, and gave %s", want, got)
	}
	// The others arrive as BGR: GREY three times over, and Y16 as its high byte.
	switch format := got.Format.String(); {
	case format == "MJPG" || format == "JPEG":
		v.Set(gocv.VideoCaptureConvertRGB, 0)
		v.mend = decodeJPEG
	case !got.Format.IsGrey() && (got.Width%2 != 0 || got.Height%2 != 0):
		return fmt.Errorf("it gave %s, and OpenCV converts only even sizes", got)
	case (format == "NV12" || format == "NV21") && isOpenCV46:
		v.mend = swapRedAndBlue
	}
	return nil
}

// decodeJPEG stands in for OpenCV's own step, which ends the process at an
// empty frame, and delivers the last picture again for a damaged one.
func decodeJPEG(picture *gocv.Mat) bool {
	data := picture.ToBytes()
	if header, err := jpeg.DecodeConfig(bytes.NewReader(data)); err != nil || header.Width*header.Height == 0 || header.Width*header.Height > maxVideoPixels {
		return false
	}
	decoded, err := gocv.IMDecode(data, gocv.IMReadColor)
	if err != nil {
		return false
	}
	_ = picture.Close()
	*picture = decoded
	return !decoded.Empty()
}

func swapRedAndBlue(picture *gocv.Mat) bool {
	const bgrToRGB = 4 // which gocv does not name
	gocv.CvtColor(*picture, picture, bgrToRGB)
	return true
}
