package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// heif saves the astronaut as a phone would.
func heif(t *testing.T, name string, flags ...string) string {
	path := filepath.Join(t.TempDir(), name)
	run(t, "heif-enc", append(flags, "-o", path, ffmpeg(t, "in.png", "-i", astronaut, "-vf", "crop=320:320:64:0"))...).exits(0)
	return path
}

func TestPicturesAsPhonesAndScannersSaveThemAreRead(t *testing.T) {
	t.Parallel()
	d, jpeg := startDaemon(t, ""), ffmpeg(t, "Eileen.jfif", "-i", astronaut, "-f", "mjpeg", "-q:v", "2")
	d.enroll("Eileen", filepath.Dir(jpeg))
	for _, path := range []string{
		heif(t, "IMG_1.HEIC"), heif(t, "web.avif", "--avif", "-p", "speed=9"),
		ffmpeg(t, "ycbcr.tif", "-i", astronaut, "-pix_fmt", "yuv420p"), ffmpeg(t, "deep.tiff", "-i", astronaut, "-pix_fmt", "rgb48le"),
	} {
		d.decides(api.Match, "verify", "Eileen", "--from", filepath.Dir(path))
		whole := fixture.Read(path)
		d.attempt("verify", "Eileen", "--from", fixture.Write(path, whole[:len(whole)/2])).exits(2, "damaged picture")
	}
}

func TestAGStreamerPipelineIsACamera(t *testing.T) {
	t.Parallel()
	raw := ffmpeg(t, "clip.yuv", "-stream_loop", "3", "-i", motionless(t), "-s", "640x480", "-r", "15", "-pix_fmt", "yuv420p")
	d := startDaemon(t, camera("pi", fmt.Sprintf("gstreamer:filesrc location=%s ! rawvideoparse width=640 height=480 framerate=15/1", raw))+
		camera("broken", "gstreamer:nosuchsrc password=hunter2"))
	d.enroll("owner", quiet)
	fixture.Eventually(t, "GStreamer has started", func() bool { return d.mien("verify", "owner").awaitsEnd().count("no_camera") == 0 })
	d.awaits("reason=not_live")
	d.mien("verify", "owner", "--camera", "broken").exits(3, "the pipeline does not start")
	d.mien("status").exits(0, "a GStreamer pipeline").saysNot("hunter2")
	d.mien("verify", "owner", "--camera", "gstreamer:videotestsrc").exits(2, "no camera called")
	d.saysNot("hunter2")
	run(t, program("miend"), "--camera", "gstreamer:videotestsrc").exits(2, "in the config")
}
