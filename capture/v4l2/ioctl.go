package v4l2

import (
	"errors"
	"iter"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These mirror linux/videodev2.h. They hold no pointer and no long, so they
// are laid out alike on every architecture.
type (
	capability struct {
		_               [16 + 32 + 32]byte // driver, card, bus_info
		_               uint32             // version
		ofAll, ofDevice uint32
		_               [3]uint32
	}
	formatDescription struct {
		index, bufferType, _ uint32
		_                    [32]byte
		format               Format
		_                    [4]uint32
	}
	frameSize struct {
		index  uint32
		format Format
		kind   uint32
		// A width and a height, or else the least, the most and the step of each.
		values [6]uint32
		_      [2]uint32
	}
	frameInterval struct {
		index            uint32
		format           Format
		width, height, _ uint32
		// The interval, or the shortest of a range.
		numerator, denominator uint32
		_                      [6]uint32
	}
	bufferRequest struct {
		_, bufferType, memory uint32 // the count stays 0
		_                     [2]uint32
	}
)

const (
	capVideoCapture = 0x1
	capStreaming    = 0x04000000
	capDeviceCaps   = 0x80000000

	bufferVideoCapture = 1
	memoryMmap         = 1
	discrete           = 1
)

// The requests, as amd64, arm, arm64 and riscv64 encode them. None sets a
// control: guessed vendor controls have destroyed cameras.
const (
	read, readWrite = 2<<30 | 'V'<<8, 3<<30 | 'V'<<8

	queryCapability    = read | unsafe.Sizeof(capability{})<<16
	listFormats        = readWrite | unsafe.Sizeof(formatDescription{})<<16 | 2
	requestBuffers     = readWrite | unsafe.Sizeof(bufferRequest{})<<16 | 8
	listFrameSizes     = readWrite | unsafe.Sizeof(frameSize{})<<16 | 74
	listFrameIntervals = readWrite | unsafe.Sizeof(frameInterval{})<<16 | 75
)

func ioctl[T any](fd int, request uintptr, argument *T) error {
	for {
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(unsafe.Pointer(argument)))
		if errno == 0 {
			return nil
		} else if !errors.Is(errno, unix.EINTR) {
			return errno
		}
	}
}

// list repeats a request with a rising index, until the driver has no more.
func list[T any](fd int, request uintptr, question func(index uint32) T) iter.Seq[T] {
	const maxEntries = 256
	return func(yield func(T) bool) {
		for index := range uint32(maxEntries) {
			if entry := question(index); ioctl(fd, request, &entry) != nil || !yield(entry) {
				return
			}
		}
	}
}
