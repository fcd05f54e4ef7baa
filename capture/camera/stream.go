package camera

import (
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"mien/capture"
)

// streamPatience is how long a server may keep us waiting at any one step.
const streamPatience = 3 * time.Second

func openStream(url string) (capture.Source, error) {
	if err := greet(url); err != nil {
		return nil, err
	}
	patience := strconv.FormatInt(streamPatience.Microseconds(), 10)
	v, err := openFFmpeg(url, "format_whitelist=rtsp", "rtsp_transport=tcp", "allowed_media_types=video",
		// FFmpeg 4 calls it stimeout, and takes timeout as an order to listen unless that is undone.
		"timeout="+patience, "stimeout="+patience, "listen_timeout=-1",
		// Else FFmpeg watches up to 40 frames to learn their rate.
		"fpsprobesize=0", "max_ts_probe=0")
	if err != nil {
		return nil, errors.New("the server sends no video: check the user, the password and the path")
	}
	return &live{feed: v}, nil
}

// authority splits a URL as FFmpeg does, which allows more in a password than net/url.
var authority = regexp.MustCompile(`^rtsps?://(?:[^/?#]*@)?([^/?#]*)`)

// greet makes sure that the server answers. While OpenCV waits for one that
// does not, it opens no other stream and no video.
func greet(url string) error {
	address, secure := authority.FindStringSubmatch(url)[1], strings.HasPrefix(url, "rtsps:")
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += map[bool]string{false: ":554", true: ":322"}[secure]
	}
	conn, err := net.DialTimeout("tcp", address, streamPatience)
	if err != nil {
		return unreachable(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(streamPatience))
	// Any reaction will do, even hanging up, as a TLS server will.
	_, _ = io.WriteString(conn, "OPTIONS * RTSP/1.0\r\nCSeq: 1\r\n\r\n")
	_, err = conn.Read(make([]byte, 1<<10))
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return unreachable(err)
	}
	return nil
}

// unreachable leaves the address out: in a malformed URL it is part of the password.
func unreachable(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("the server cannot be reached: %w", errno)
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return errors.New("the server does not answer")
	}
	return errors.New("the server's address is wrong or unknown")
}
