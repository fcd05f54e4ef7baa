package e2e

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// uploadBudget is what the docs promise.
const uploadBudget = 512 << 20

// memory returns a figure of /proc/PID/status in bytes.
func (d *daemon) memory(figure string) int64 {
	status := fixture.Read(fmt.Sprintf("/proc/%d/status", d.command.Process.Pid))
	return fixture.Must(strconv.ParseInt(string(regexp.MustCompile(figure + `:\s*(\d+)`).FindSubmatch(status)[1]), 10, 64)) << 10
}

// spooled returns the bytes of the uploads that the daemon holds, which are not part of its resident memory.
func (d *daemon) spooled() (total int64) {
	sizes := map[string]int64{}
	for _, descriptor := range fixture.Must(filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", d.command.Process.Pid))) {
		target, _ := os.Readlink(descriptor)
		if info, err := os.Stat(descriptor); err == nil && strings.HasPrefix(target, "/memfd:upload") {
			sizes[fmt.Sprint(info.Sys().(*syscall.Stat_t).Ino)] = info.Size() // a decoder opens the file once more
		}
	}
	for _, size := range sizes {
		total += size
	}
	return total
}

// staysWithinBudget uploads files all at once, verifies at the camera meanwhile, and returns the uploaders once they have ended.
func (d *daemon) staysWithinBudget(files ...string) (uploads []*process) {
	d.t.Helper()
	idle, peak := d.memory("VmRSS"), int64(0)
	for _, file := range files {
		uploads = append(uploads, d.attempt("identify", "--from", file))
	}
	atCamera := d.attempt("verify", "owner")
	for slices.ContainsFunc(uploads, func(p *process) bool { return !p.hasEnded() }) {
		peak = max(peak, d.spooled()+d.memory("VmRSS"))
		fixture.Pause()
	}
	atCamera.exits(0)
	if grown := max(peak, d.memory("VmHWM")) - idle; grown > uploadBudget {
		d.t.Errorf("uploads took %d MiB", grown>>20)
	}
	return uploads
}

func padded(t *testing.T, file string, size int64) string {
	path := fixture.Write(filepath.Join(t.TempDir(), filepath.Base(file)), fixture.Read(file))
	fixture.Check(os.Truncate(path, size))
	return path
}

// greyJPEG is a valid picture of any size in full colour resolution, made without the memory for it. Each block's code is a zero bit or two.
func greyJPEG(t *testing.T, side uint16, progressive bool) string {
	segment := func(marker byte, content string) string {
		return string(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(content)+2))) + content
	}
	frame, lastCoefficient, bits := byte(0xc0), "\x3f", 2
	if progressive {
		frame, lastCoefficient, bits = 0xc2, "\x00", 1
	}
	size, oneCode, blocks := string(binary.BigEndian.AppendUint16(nil, side)), "\x01"+strings.Repeat("\x00", 16), (int(side)+7)/8
	return fixture.Write(filepath.Join(t.TempDir(), "grey.jpg"), "\xff\xd8"+segment(0xdb, "\x00"+strings.Repeat("\x01", 64))+
		segment(frame, "\x08"+size+size+"\x03\x01\x11\x00\x02\x11\x00\x03\x11\x00")+segment(0xc4, "\x00"+oneCode+"\x10"+oneCode)+
		segment(0xda, "\x03\x01\x00\x02\x00\x03\x00\x00"+lastCoefficient+"\x00")+strings.Repeat("\x00", (3*blocks*blocks*bits+7)/8)+"\xff\xd9")
}

func TestUploadsShareOneBudget(t *testing.T) {
	d := startDaemon(t, camera("front", talking))
	d.enroll("owner", quiet)
	d.enroll("alice", astronaut)
	d.decides(api.Match, "verify", "owner")

	for _, upload := range d.staysWithinBudget(slices.Repeat([]string{padded(t, astronaut, 250<<20)}, 8)...) {
		upload.exits(0, "alice")
	}
	for _, upload := range d.staysWithinBudget(slices.Repeat([]string{greyJPEG(t, 10480, true)}, 4)...) {
		upload.exits(2, "10480x10480 pixels", "the limit for its kind is 36 million", "baseline JPEG")
	}
	phone := ffmpeg(t, "phone.jpg", "-i", astronaut, "-vf", "format=yuvj420p,scale=10480:10480:flags=neighbor")
	uploads := d.staysWithinBudget(phone, greyJPEG(t, 10480, false), greyJPEG(t, 6000, true), greyJPEG(t, 6000, true))
	uploads[0].exits(0, "alice")
	for _, upload := range uploads[1:] {
		upload.exits(1, "no_face")
	}
}

func TestStalledUploadHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("alice", astronaut)
	conn := fixture.Must(net.Dial("unix", d.socket()))
	defer conn.Close()
	fmt.Fprintf(conn, "POST /v1/identify HTTP/1.1\r\nHost: mien\r\nContent-Type: multipart/form-data; boundary=b\r\nContent-Length: %d\r\n\r\n"+
		"--b\r\nContent-Disposition: form-data; name=file; filename=slow\r\n\r\nxxxx", api.MaxUploadBytes)
	stall := make(chan struct{})
	go func() { // it trickles for as long as the small uploads take
		for fixture.Pause(); ; fixture.Pause() {
			select {
			case <-stall:
				return
			default:
				_, _ = io.WriteString(conn, "x")
			}
		}
	}()
	fixture.Eventually(t, "the upload has its room", func() bool { return d.spooled() > 0 })
	large := d.attempt("identify", "--from", padded(t, astronaut, 100<<20))
	d.decides(api.Match, "identify", "--from", astronaut)
	d.curlAttempt("identify", api.AttemptRequest{}, astronaut).exits(0, `"reason":"match"`)
	fixture.Equal(t, "the large upload has ended", large.hasEnded(), false)

	close(stall)
	large.exits(0, "alice")
	reply, _ := io.ReadAll(conn)
	fixture.Says(t, bytes.NewBuffer(reply), "400", "the upload paused for 5s")
}
