package camera

import (
	"net"
	"os/exec"
	"sync/atomic"
	"testing"

	"mien/capture"
	"mien/internal/dev/fixture"
)

// The connection stays open, so a frame that a decoder's thread holds back never comes out.
func TestNoFrameOfAStreamWaitsForLaterOnes(t *testing.T) {
	const frames, nextFrameBegins = 60, "\x00\x00\x00\x01\x09\xf0\x00\x00\x00\x01"
	stream := fixture.Must(exec.Command("ffmpeg", "-f", "lavfi", "-i", "testsrc=d=2:r=30,noise=alls=50:allf=t", "-pix_fmt", "yuv420p", "-c:v", "libx264", "-tune", "zerolatency", "-f", "h264", "-").Output())
	listener := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		conn := fixture.Must(listener.Accept())
		defer conn.Close()
		_, _ = conn.Write(append(stream, nextFrameBegins...))
		<-t.Context().Done()
	}()
	var read atomic.Int64
	go func() {
		v := fixture.Must(openFFmpeg("tcp://"+listener.Addr().String(), "probesize=4096", "fpsprobesize=0"))
		defer v.Close()
		for frame := new(capture.Frame); read.Load() < frames && v.read(frame); {
			read.Add(1)
		}
	}()
	fixture.Eventually(t, "every frame is decoded", func() bool { return read.Load() == frames })
}
