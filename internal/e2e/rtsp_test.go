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
	"testing"

	"mien/internal/api"
	"mien/internal/fixture"
)

// serveRTSP plays a clip to each client, after calling beforePlay, and returns its URL.
func serveRTSP(t *testing.T, clip string, beforePlay func()) string {
	t.Helper()
	listener := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				if negotiate(conn) {
					beforePlay()
					play(t.Context(), conn, clip)
				}
			}()
		}
	}()
	return "rtsp://admin:secret@" + listener.Addr().String() + "/stream"
}

// negotiate answers requests up to PLAY.
func negotiate(conn net.Conn) (playing bool) {
	const description = "v=0\r\ns=clip\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\n"
	for requests := textproto.NewReader(bufio.NewReader(conn)); !playing; {
		line, _ := requests.ReadLine()
		header, err := requests.ReadMIMEHeader()
		if err != nil {
			return false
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
	d := startDaemon(t, "", "--camera", serveRTSP(t, secondHalf, func() {}))
	d.enroll("owner", firstHalf)
	d.decides(api.Match, "verify", "owner")
	if said := d.mien("status").exits(0, "rtsp://127.0.0.1").String() + d.String(); strings.Contains(said, "secret") {
		t.Error(said)
	}
}

// The camera opens after the claim is read, so its first moment is within the attempt.
func TestRemovalDuringAnAttemptIsNeverGranted(t *testing.T) {
	record := make(chan string, 1)
	d := startDaemon(t, "", "--camera", serveRTSP(t, secondHalf, func() { fixture.Check(os.Remove(<-record)) }))
	record <- d.record("owner")
	d.enroll("owner", firstHalf)
	if verdict := d.decides(api.NotEnrolled, "verify", "owner"); verdict.Scores == nil || verdict.Scores.Margin <= 0 {
		t.Errorf("the face itself should have matched: %+v", verdict)
	}
}
