package e2e

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"net/textproto"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// An rtspServer plays a clip to each client.
type rtspServer struct {
	t          *testing.T
	clip       string
	beforePlay func()
	address    string
	stop       context.CancelFunc
	// frozen is locked while the server sends nothing, as if it had been suspended.
	frozen  sync.RWMutex
	players atomic.Int64
	packets atomic.Int64
}

func serveRTSP(t *testing.T, clip string, beforePlay func()) *rtspServer {
	s := &rtspServer{t: t, clip: clip, beforePlay: beforePlay, address: "127.0.0.1:0"}
	s.start()
	return s
}

func (s *rtspServer) url() string { return "rtsp://admin:secret@" + s.address + "/stream" }

func (s *rtspServer) start() {
	listener := fixture.Must(net.Listen("tcp", s.address))
	ctx, cancel := context.WithCancel(s.t.Context())
	s.address, s.stop = listener.Addr().String(), func() { _ = listener.Close(); cancel() }
	s.t.Cleanup(s.stop)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go s.serve(ctx, freezable{conn, s})
		}
	}()
}

func (s *rtspServer) serve(ctx context.Context, conn net.Conn) {
	defer conn.Close()
	if negotiate(conn, func(string, textproto.MIMEHeader) string { return "" }) {
		s.players.Add(1)
		s.beforePlay()
		play(ctx, conn, s.clip)
	}
}

type freezable struct {
	net.Conn
	server *rtspServer
}

func (f freezable) Write(p []byte) (int, error) {
	f.server.frozen.RLock()
	defer f.server.frozen.RUnlock()
	f.server.packets.Add(1)
	return f.Conn.Write(p)
}

// negotiate answers requests up to PLAY. If refuse returns a status and headers, they are the answer.
func negotiate(conn net.Conn, refuse func(line string, header textproto.MIMEHeader) string) (playing bool) {
	const description = "v=0\r\ns=clip\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\n"
	for requests := textproto.NewReader(bufio.NewReader(conn)); !playing; {
		line, _ := requests.ReadLine()
		header, err := requests.ReadMIMEHeader()
		if err != nil {
			return false
		}
		if refusal := refuse(line, header); refusal != "" {
			fmt.Fprintf(conn, "RTSP/1.0 %s\r\nCSeq: %s\r\n\r\n", refusal, header.Get("CSeq"))
			continue
		}
		rest := "\r\n"
		switch method, _, _ := strings.Cut(line, " "); method {
		case "DESCRIBE":
			rest = fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(description), description)
		case "SETUP":
			rest = "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n"
		case "PLAY":
			playing = true
		}
		fmt.Fprintf(conn, "RTSP/1.0 200 OK\r\nCSeq: %s\r\n%s", header.Get("CSeq"), rest)
	}
	return true
}

// play interleaves FFmpeg's RTP packets into the connection, until the client leaves.
func play(ctx context.Context, conn net.Conn, clip string) {
	packets := fixture.Must(net.ListenPacket("udp", "127.0.0.1:0"))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		defer packets.Close()
		_ = exec.CommandContext(ctx, "ffmpeg", "-re", "-stream_loop", "3", "-i", clip, "-c:v", "libx264", "-preset", "ultrafast", "-tune", "zerolatency",
			"-crf", "16", "-bsf:v", "dump_extra", "-f", "rtp", "-rtpflags", "skip_rtcp", "udp://"+packets.LocalAddr().String()).Run()
	}()
	for packet := make([]byte, 1<<16); ; {
		size, _, err := packets.ReadFrom(packet)
		if err == nil {
			_, err = conn.Write(append(binary.BigEndian.AppendUint16([]byte{'$', 0}, uint16(size)), packet[:size]...))
		}
		if err != nil {
			return
		}
	}
}

func TestRTSPCameraGrantsAndKeepsItsPassword(t *testing.T) {
	d := startDaemon(t, "", "--camera", serveRTSP(t, talking, func() {}).url())
	d.enroll("owner", quiet)
	d.decides(api.Match, "verify", "owner")
	if said := d.mien("status").exits(0, "rtsp://127.0.0.1").String() + d.String(); strings.Contains(said, "secret") {
		t.Error(said)
	}
}

// The camera opens after the claim is read, so its first moment is within the attempt.
func TestRemovalDuringAnAttemptIsNeverGranted(t *testing.T) {
	record := make(chan string, 1)
	d := startDaemon(t, "", "--camera", serveRTSP(t, talking, func() { fixture.Check(os.Remove(<-record)) }).url())
	record <- d.record("owner")
	d.enroll("owner", quiet)
	if verdict := d.decides(api.NotEnrolled, "verify", "owner"); verdict.Scores == nil || verdict.Scores.Margin <= 0 {
		t.Errorf("the face itself should have matched: %+v", verdict)
	}
}

func TestFrozenAndRestartedRTSPServer(t *testing.T) {
	server := serveRTSP(t, talking, func() {})
	d := startDaemon(t, "timeout = '20s'\n"+camera("door", server.url())+camera("desk", talking))
	d.enroll("owner", quiet)
	d.enroll("alice", astronaut)
	recovers := func() {
		d.decides(api.Match, "verify", "owner")
		d.awaitStatus("the cameras are closed", func(s api.Status) bool { return !s.Cameras[0].Open && !s.Cameras[1].Open && s.Cameras[0].Fault == "" })
	}
	// interrupt spoils an attempt that would go on for seconds.
	interrupt := func(spoil func()) {
		sent, attempt := server.packets.Load(), d.attempt("verify", "alice")
		fixture.Eventually(t, "the stream plays", func() bool { return server.packets.Load() > sent+40 })
		spoil()
		attempt.exits(3, "no_camera")
	}
	recovers()
	before := d.descriptors()

	interrupt(server.frozen.Lock)
	d.decides(api.NoCamera, "verify", "owner")
	d.decides(api.Match, "verify", "owner", "--camera", "desk")
	server.frozen.Unlock()
	recovers()

	interrupt(server.stop)
	fixture.Says(t, d.decides(api.NoCamera, "verify", "owner").Detail, "connection refused")
	said := d.mien("doctor").exits(1, "connection refused", "power and network").String()
	server.start()
	recovers()
	fixture.Eventually(t, "no descriptor is left over", func() bool { return d.descriptors() <= before })
	if said += d.String(); strings.Contains(said, "secret") {
		t.Error(said)
	}
}

func (d *daemon) descriptors() int {
	return len(fixture.Must(os.ReadDir(fmt.Sprintf("/proc/%d/fd", d.command.Process.Pid))))
}

func TestOneSourceHasOneReader(t *testing.T) {
	server := serveRTSP(t, talking, func() {})
	d := startDaemon(t, "timeout = '20s'\n"+camera("front", server.url())+camera("alias", server.url()))
	holding := d.mien("enroll", "owner")
	fixture.Eventually(t, "the stream plays", func() bool { return server.players.Load() == 1 })
	d.configure(camera("renamed", server.url()) + camera("alias", server.url()))
	d.awaitStatus("both names are open", func(s api.Status) bool {
		return s.Cameras[0].Name == "renamed" && s.Cameras[0].Open && s.Cameras[1].Open
	})
	holding.exits(0)
	fixture.Equal(t, "connections", server.players.Load(), 1)
}
