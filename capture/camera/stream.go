package camera

import (
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strconv"
	"syscall"
	"time"

	"mien/capture"
	"mien/config"
)

// streamPatience is how long a server may keep us waiting at any one step.
const streamPatience = 3 * time.Second

// urlParts splits a URL as FFmpeg does, which allows more in a password than net/url.
var urlParts = regexp.MustCompile(`(?s)^rtsps?://([^/?#]*@)?([^/?#]*)(.*)`)

func openStream(camera config.Camera) (capture.Source, error) {
	parts := urlParts.FindStringSubmatch(camera.Source)
	user, address, path := parts[1], parts[2], parts[3]
	if _, _, err := net.SplitHostPort(address); err != nil {
		address += map[bool]string{false: ":554", true: ":322"}[camera.UsesTLS()]
	}
	// The server must answer before OpenCV is asked: while that waits, it opens no other stream and no video.
	conn, err := net.DialTimeout("tcp", address, streamPatience)
	if err != nil {
		return nil, unreachable(err)
	}
	var stream feed
	if camera.UsesTLS() {
		host, _, _ := net.SplitHostPort(address)
		stream, err = openTLS(conn, host, camera.Pin, user, path)
	} else if err = greet(conn); err == nil {
		stream, err = openRTSP(camera.Source)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return &live{feed: stream}, nil
}

func openRTSP(url string) (*video, error) {
	patience := strconv.FormatInt(streamPatience.Microseconds(), 10)
	v, err := openFFmpeg(url, "format_whitelist=rtsp", "rtsp_transport=tcp", "allowed_media_types=video",
		// Not "tls", at which FFmpeg would check no certificate.
		"protocol_whitelist=tcp",
		// FFmpeg 4 calls it stimeout, and takes timeout as an order to listen unless that is undone.
		"timeout="+patience, "stimeout="+patience, "listen_timeout=-1",
		// Else FFmpeg watches up to 40 frames to learn their rate.
		"fpsprobesize=0", "max_ts_probe=0")
	if err != nil {
		return nil, errors.New("the server sends no video: check the user, the password and the path")
	}
	return v, nil
}

// openTLS plays a stream over conn itself, so that what was checked is what carries the password and the video.
func openTLS(conn net.Conn, host string, pin config.Fingerprint, user, path string) (feed, error) {
	secured, err := handshake(conn, host, pin)
	if err != nil {
		return nil, err
	}
	t, err := openTunnel(secured)
	if err != nil {
		return nil, err
	}
	v, err := openRTSP("rtsp://" + user + t.entrance.Addr().String() + path)
	if err != nil {
		if t.Close(); t.redirected.Load() {
			err = errRedirected
		}
		return nil, err
	}
	return tunnelled{v, t}, nil
}

type tunnelled struct {
	*video
	tunnel *tunnel
}

func (t tunnelled) Close() error {
	defer t.tunnel.Close()
	return t.video.Close()
}

// greet makes sure that a server answers, and hangs up.
func greet(conn net.Conn) error {
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(streamPatience))
	// Any reaction will do, even hanging up.
	_, _ = io.WriteString(conn, "OPTIONS * RTSP/1.0\r\nCSeq: 1\r\n\r\n")
	if _, err := conn.Read(make([]byte, 1<<10)); isTimeout(err) {
		return unreachable(err)
	}
	return nil
}

func isTimeout(err error) bool {
	failure, ok := errors.AsType[net.Error](err)
	return ok && failure.Timeout()
}

// unreachable leaves the address out: in a malformed URL it is part of the password.
func unreachable(err error) error {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return fmt.Errorf("the server cannot be reached: %w", errno)
	}
	if isTimeout(err) {
		return errors.New("the server does not answer")
	}
	return errors.New("the server's address is wrong or unknown")
}
