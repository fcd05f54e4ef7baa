package camera

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"mien/capture"
)

const (
	pipelineEnd = " ! videoconvert ! video/x-raw,format=I420 ! y4menc ! fdsink fd=3 sync=true"
	// pipelineStart is long enough for GStreamer to list its plugins, at its first run.
	pipelineStart = 20 * time.Second
)

// GStreamer's own messages may quote a password.
var errNoPipeline = errors.New("the pipeline does not start: try it with gst-launch-1.0, and check that GStreamer's base and good plugins are installed")

// A pipeline is GStreamer in a process of its own. Within OpenCV, one that stalls could never be ended.
type pipeline struct {
	*video
	process *exec.Cmd
	frames  *os.File
}

// openPipeline runs elements that can do whatever the daemon may, and so only the config names them.
func openPipeline(elements string) (capture.Source, error) {
	frames, sink, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipeline{process: exec.Command("gst-launch-1.0", strings.Fields("--quiet -- "+elements+pipelineEnd)...), frames: frames}
	p.process.ExtraFiles = []*os.File{sink}
	err = p.process.Start()
	if _ = sink.Close(); err != nil {
		return nil, errors.Join(fmt.Errorf("install gstreamer1.0-tools: %w", err), frames.Close())
	}
	// Frames must come before OpenCV is asked: while that waits, it opens no other stream and no video.
	awaited := []unix.PollFd{{Fd: int32(frames.Fd()), Events: unix.POLLIN}}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		_, err = unix.Poll(awaited, int(pipelineStart.Milliseconds()))
	}
	if awaited[0].Revents&unix.POLLIN != 0 {
		p.within(func() {
			p.video, _ = openFFmpeg(fmt.Sprint("pipe:", frames.Fd()), "format_whitelist=yuv4mpegpipe", "fpsprobesize=0")
		})
	}
	if p.video == nil {
		p.stop()
		return nil, errNoPipeline
	}
	return &live{feed: p}, nil
}

// within ends the process if work waits for it too long.
func (p *pipeline) within(work func()) {
	defer time.AfterFunc(streamPatience, func() { _ = p.process.Process.Kill() }).Stop()
	work()
}

func (p *pipeline) read(frame *capture.Frame) (ok bool) {
	p.within(func() { ok = p.video.read(frame) })
	return ok
}

// stamp is never known: the pipe's format counts frames, at a rate that a camera need not keep.
func (*pipeline) stamp() time.Duration { return 0 }

func (p *pipeline) stop() { _, _, _ = p.process.Process.Kill(), p.process.Wait(), p.frames.Close() }

func (p *pipeline) Close() error {
	defer p.stop()
	return p.video.Close()
}
