package v4l2

import (
	"encoding/binary"
	"testing"

	"mien/internal/dev/fixture"
)

func mode(format string, width, height int, rate float64) Mode {
	return Mode{Format(binary.LittleEndian.Uint32([]byte(format))), width, height, rate}
}

// A request holds the size of its argument, so this checks the layouts too.
func TestRequestsAreTheKernels(t *testing.T) {
	fixture.Equal(t, "requests", []uintptr{queryCapability, listFormats, requestBuffers, listFrameSizes, listFrameIntervals},
		[]uintptr{0x80685600, 0xc0405602, 0xc0145608, 0xc02c564a, 0xc034564b})
}

func TestBestMode(t *testing.T) {
	for want, offers := range map[string]Modes{
		"YUYV 640x480 at 30 fps":  {mode("MJPG", 640, 480, 60), mode("YUYV", 1280, 720, 10), mode("YUYV", 640, 480, 30), mode("YUYV", 320, 240, 30)},
		"MJPG 1280x720 at 30 fps": {mode("YUYV", 1280, 720, 10), mode("YUYV", 320, 240, 30), mode("MJPG", 1280, 720, 30)},
		"MJPG 640x360 at 30 fps":  {mode("H264", 640, 480, 30), mode("GREY", 640, 480, 30), mode("MJPG", 640, 360, 30)},
		"GREY 340x340 at 15 fps":  {mode("Y16 ", 340, 340, 15), mode("GREY", 340, 340, 15)},
		"Y16 160x120":             {mode("Y16\xa0", 640, 480, 30), mode("Y16 ", 160, 120, 0)},
	} {
		fixture.Equal(t, "mode", fixture.Must(offers.Best()).String(), want)
	}
}

func TestUnreadableFormatsAreListed(t *testing.T) {
	_, err := Modes{mode("H264", 640, 480, 30), mode("H264", 1920, 1080, 30), mode("Y16\xa0", 64, 48, 0)}.Best()
	fixture.Says(t, err, ErrNoFormat.Error(), "offers H264 1920x1080 at 30 fps, Y16-BE 64x48")
}

func TestSizeFromARange(t *testing.T) {
	width, height := frameSize{values: [6]uint32{16, 4096, 100, 16, 400, 0}}.nearest()
	fixture.Equal(t, "size", []uint32{width, height}, []uint32{616, 400})
}

func TestOtherDevicesAreRefused(t *testing.T) {
	_, err := Offers("/dev/null")
	fixture.Says(t, err, "no V4L2 device")
}
