package camera

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// A tunnel offers one secured connection to FFmpeg as plain RTSP on loopback.
// FFmpeg's RTSP client passes no options down to TLS, so it cannot be made to check a certificate.
// Requests pass unchanged, since digest authentication signs their URL.
type tunnel struct {
	entrance   net.Listener
	server     net.Conn
	carrying   sync.WaitGroup
	redirected atomic.Bool
}

// openTunnel takes the connection over, unless it fails.
func openTunnel(server net.Conn) (*tunnel, error) {
	entrance, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("rtsps needs the loopback interface: %w", err)
	}
	t := &tunnel{entrance: entrance, server: server}
	t.carrying.Go(t.carry)
	return t, nil
}

func (t *tunnel) carry() {
	client, err := t.admit()
	if err != nil {
		return
	}
	defer client.Close()
	t.carrying.Go(func() {
		_, _ = io.Copy(t.server, client)
		_ = t.server.Close()
	})
	replies := bufio.NewReader(t.server)
	if t.passReplies(client, replies) {
		_, _ = io.Copy(client, replies)
	}
}

// admit waits for this process's own connection, and then closes the entrance. Any account can reach a port on loopback.
func (t *tunnel) admit() (net.Conn, error) {
	for {
		client, err := t.entrance.Accept()
		if err != nil {
			return nil, err
		}
		if comesFromThisProcess(client) {
			_ = t.entrance.Close()
			return client, nil
		}
		_ = client.Close()
	}
}

// comesFromThisProcess looks for a connection's other end among our descriptors, as TCP has no SO_PEERCRED.
func comesFromThisProcess(conn net.Conn) bool {
	is := func(end func(fd int) (unix.Sockaddr, error), fd int, want net.Addr) bool {
		address, _ := end(fd)
		inet, ok := address.(*unix.SockaddrInet4)
		return ok && netip.AddrPortFrom(netip.AddrFrom4(inet.Addr), uint16(inet.Port)).String() == want.String()
	}
	descriptors, _ := os.ReadDir("/proc/self/fd")
	for _, descriptor := range descriptors {
		fd, err := strconv.Atoi(descriptor.Name())
		if err == nil && is(unix.Getsockname, fd, conn.RemoteAddr()) && is(unix.Getpeername, fd, conn.LocalAddr()) {
			return true
		}
	}
	return false
}

var errRedirected = errors.New("the server redirects to another address, which would go unchecked: name that one as the source")

// passReplies copies the server's replies until the video starts. It holds a
// redirect back, which FFmpeg would follow with the password and without the tunnel.
func (t *tunnel) passReplies(client io.Writer, replies *bufio.Reader) (playing bool) {
	const packetMark = '$'
	for bodySize := int64(0); ; {
		if next, err := replies.Peek(1); err != nil || next[0] == packetMark {
			return err == nil
		}
		line, err := replies.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return false
		}
		if redirect.Match(line) {
			t.redirected.Store(true)
			return false
		}
		if size := contentLength.FindSubmatch(line); size != nil {
			bodySize, _ = strconv.ParseInt(string(size[1]), 10, 64)
		}
		if _, err = client.Write(line); err == nil && len(bytes.TrimSpace(line)) == 0 {
			_, err = io.CopyN(client, replies, bodySize)
			bodySize = 0
		}
		if err != nil {
			return false
		}
	}
}

var (
	redirect      = regexp.MustCompile(`^\s*RTSP/\S*\s+3`)
	contentLength = regexp.MustCompile(`(?i)^content-length:\s*(\d+)`)
)

// Close follows FFmpeg's own, whose last request it still delivers.
func (t *tunnel) Close() {
	_ = t.entrance.Close()
	_ = t.server.SetDeadline(time.Now().Add(streamPatience))
	t.carrying.Wait()
	_ = t.server.Close()
}
