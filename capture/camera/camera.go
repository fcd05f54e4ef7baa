// Package camera reads frames from V4L2 devices, RTSP streams, GStreamer pipelines, videos and
// pictures, through OpenCV.
package camera

import (
	"errors"
	"os"

	"mien/capture"
	"mien/config"
)

// Open opens a device, an RTSP URL, a pipeline or a video file, as a source that delivers
// frames in real time and without end. It neither rotates them nor reads the
// camera's aspect: the source has a method SetAspect, since that may change while it is open.
func Open(camera config.Camera) (capture.Source, error) {
	if camera.IsStream() {
		return openStream(camera)
	}
	if elements := camera.Pipeline(); elements != "" {
		return openPipeline(elements)
	}
	info, err := os.Stat(camera.Source)
	if err != nil {
		return nil, errors.Unwrap(err) // without the path, which may be a mistyped URL with a password
	}
	if info.Mode()&os.ModeCharDevice != 0 {
		return openDevice(camera.Source)
	}
	return openLoop(camera.Source)
}
