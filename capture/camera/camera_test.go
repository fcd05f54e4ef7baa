package camera

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"io/fs"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"gocv.io/x/gocv"

	"mien/capture"
	"mien/config"
	"mien/internal/dev/fixture"
)

func TestMistypedURLIsNotQuoted(t *testing.T) {
	_, err := Open(config.Camera{Source: "rstp://admin:secret@127.0.0.1/stream"})
	if !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}

func TestUnreachableServerIsNotQuoted(t *testing.T) {
	closed := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	fixture.Check(closed.Close())
	for url, want := range map[string]string{
		"rtsp://admin:se%c@r^et@" + closed.Addr().String() + "/?pw=secret": "the server cannot be reached: connection refused",
		"rtsp://127.0.0.1:secret/1@127.0.0.1":                              "the server's address is wrong or unknown",
	} {
		_, err := Open(config.Camera{Source: url})
		fixture.Equal(t, "error", fmt.Sprint(err), want)
	}
}

func TestWhatIsNoVideoDoesNotHang(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe.mp4")
	fixture.Check(syscall.Mkfifo(pipe, 0o600))
	for source, want := range map[string]string{pipe: "not a regular file", t.TempDir(): "not a regular file", "/dev/zero": "no V4L2 device"} {
		_, err := Open(config.Camera{Source: source})
		fixture.Says(t, err, want)
		_, err = OpenFile(source)
		fixture.Says(t, err, "not a regular file")
	}
}

// marked returns a JPEG that is white in its top left corner.
func marked() []byte {
	picture := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(picture, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	var encoded bytes.Buffer
	fixture.Check(jpeg.Encode(&encoded, picture, nil))
	return encoded.Bytes()
}

// mark gives the size of a file's first frame, and its white corner.
func mark(path string) string {
	source := fixture.Must(OpenFile(path))
	defer source.Close()
	var frame capture.Frame
	fixture.Check(source.Read(&frame))
	size := frame.Image.Rect.Size()
	for corner, at := range map[string]image.Point{"top left": {}, "top right": {size.X - 1, 0}, "bottom left": {0, size.Y - 1}, "bottom right": size.Sub(image.Pt(1, 1))} {
		if frame.Image.RGBAAt(at.X, at.Y).G > 128 {
			return fmt.Sprint(size, corner)
		}
	}
	return "none"
}

func TestPicturesFollowTheirEXIFOrientation(t *testing.T) {
	for orientation, want := range map[byte]string{1: "(64,32)top left", 6: "(32,64)top right", 3: "(64,32)bottom right", 8: "(32,64)bottom left"} {
		exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(orientation) + "\x00\x00\x00\x00\x00\x00"
		path := fixture.Write(filepath.Join(t.TempDir(), "phone.jpg"), "\xff\xd8"+exif+string(marked()[2:]))
		fixture.Equal(t, "mark", mark(path), want)
	}
}

// turned copies an MP4 with the display matrix that a phone writes for a clockwise turn.
func turned(plain string, degrees int) string {
	const zero, one, minusOne = "\x00\x00\x00\x00", "\x00\x01\x00\x00", "\xff\xff\x00\x00"
	matrix := func(a, b, c, d string) string { return a + b + zero + c + d }
	turn := map[int]string{
		90:  matrix(zero, one, minusOne, zero),
		180: matrix(minusOne, zero, zero, minusOne),
		270: matrix(zero, minusOne, one, zero),
	}[degrees]
	head, track, _ := strings.Cut(string(fixture.Read(plain)), "tkhd")
	return fixture.Write(filepath.Join(filepath.Dir(plain), "phone.mp4"), head+"tkhd"+strings.Replace(track, matrix(one, zero, zero, one), turn, 1))
}

func TestVideosFollowTheirDisplayMatrix(t *testing.T) {
	dir := t.TempDir()
	plain := filepath.Join(dir, "plain.mp4")
	fixture.Check(exec.Command("ffmpeg", "-i", fixture.Write(filepath.Join(dir, "mark.jpg"), marked()), plain).Run())
	for degrees, want := range map[int]string{90: "(32,64)top right", 180: "(64,32)bottom right", 270: "(32,64)bottom left"} {
		path := turned(plain, degrees)
		fixture.Equal(t, "mark", mark(path), want)
		fixture.Check(exec.Command("ffmpeg", "-y", "-i", path, filepath.Join(dir, "shown.png")).Run())
		fixture.Equal(t, "mark as FFmpeg shows it", mark(filepath.Join(dir, "shown.png")), want)
	}
}

func TestCutJPEGIsRefusedAndATrailerIsNot(t *testing.T) {
	whole, path := fixture.Read(fixture.Sample("portrait.jpg")), filepath.Join(t.TempDir(), "picture.jpg")
	for _, size := range []int{100, len(whole) / 2, len(whole) - 50} {
		_, err := OpenFile(fixture.Write(path, whole[:size]))
		fixture.Says(t, err, "damaged picture")
	}
	fixture.Equal(t, "mark", mark(fixture.Write(path, append(marked(), "a motion photo's video"...))), "(64,32)top left")
}

func TestDamagedJPEGFramesArePassedOver(t *testing.T) {
	whole := string(marked())
	for data, want := range map[string]bool{whole: true, whole[:20]: false, "\x00": false, strings.Replace(whole, "\x00\x20\x00\x40", "\xfe\x00\xfe\x00", 1): false} {
		frame := fixture.Must(gocv.NewMatFromBytes(1, len(data), gocv.MatTypeCV8UC1, []byte(data)))
		fixture.Equal(t, "decoded", decodeJPEG(&frame), want)
		fixture.Check(frame.Close())
	}
}

func TestOnlyWhatDoesNotFitIsReduced(t *testing.T) {
	for size, want := range map[image.Point]image.Point{{4096, 2304}: {4096, 2304}, {6000, 4000}: {6000, 4000}, {8000, 6000}: {4000, 3000}} {
		var encoded bytes.Buffer
		fixture.Check(jpeg.Encode(&encoded, image.NewGray(image.Rectangle{Max: size}), nil))
		frames := fixture.Frames(fixture.Must(OpenFile(fixture.Write(filepath.Join(t.TempDir(), "large.jpg"), encoded.Bytes()))))
		fixture.Equal(t, "size", frames[0].Rect.Size(), want)
	}
}
