// Package v4l2 tells the cameras of this machine apart, and asks what they
// offer. It changes nothing about them, and needs no cgo.
package v4l2

import (
	"cmp"
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

// What can be wrong with a device, beside the errors of opening a file.
var (
	ErrNoPictures = errors.New("it gives no pictures: it is a metadata or output node")
	ErrNoFormat   = errors.New("it has no format that mien reads")
	ErrBusy       = errors.New("it is busy: another program is using it")
)

// Offers returns the modes of the camera at a path.
func Offers(path string) (modes Modes, err error) {
	err = withDevice(path, func(fd int) error {
		var can capability
		if err := ioctl(fd, queryCapability, &can); err != nil {
			return fmt.Errorf("it is no V4L2 device: %w", err)
		}
		if can.ofAll&capDeviceCaps == 0 {
			can.ofDevice = can.ofAll
		}
		if can.ofDevice&capVideoCapture == 0 || can.ofDevice&capStreaming == 0 {
			return ErrNoPictures
		}
		for offer := range list(fd, listFormats, func(i uint32) formatDescription {
			return formatDescription{index: i, bufferType: bufferVideoCapture}
		}) {
			modes = append(modes, modesOf(fd, offer.format)...)
		}
		return nil
	})
	return modes, err
}

// BestMode returns the mode in which to read the camera at a path.
func BestMode(path string) (Mode, error) {
	modes, err := Offers(path)
	if err != nil {
		return Mode{}, err
	}
	return modes.Best()
}

// Obstacle returns what keeps a camera from being read, if that can be told.
// The caller must not have it open.
func Obstacle(path string) error {
	return withDevice(path, func(fd int) error {
		// Asking for no buffers changes nothing, and fails while another program has some.
		if err := ioctl(fd, requestBuffers, &bufferRequest{bufferType: bufferVideoCapture, memory: memoryMmap}); errors.Is(err, unix.EBUSY) {
			return ErrBusy
		}
		return nil
	})
}

func withDevice(path string, work func(fd int) error) error {
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC|unix.O_NOCTTY, 0)
	switch {
	case errors.Is(err, unix.EBUSY):
		return ErrBusy
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ENODEV), errors.Is(err, unix.ENXIO):
		return ErrGone
	case err != nil:
		return fmt.Errorf("it cannot be opened: %w", err)
	}
	defer unix.Close(fd)
	return work(fd)
}

func modesOf(fd int, format Format) (modes Modes) {
	for size := range list(fd, listFrameSizes, func(i uint32) frameSize { return frameSize{index: i, format: format} }) {
		width, height := size.nearest()
		mode := Mode{Format: format, Width: int(width), Height: int(height)}
		for interval := range list(fd, listFrameIntervals, func(i uint32) frameInterval {
			return frameInterval{index: i, format: format, width: width, height: height}
		}) {
			mode.Rate = max(mode.Rate, float64(interval.denominator)/float64(cmp.Or(interval.numerator, 1)))
		}
		modes = append(modes, mode)
	}
	if modes == nil { // a driver need not list sizes, and then rounds what it is asked for
		return Modes{{Format: format, Width: idealWidth, Height: idealHeight}}
	}
	return modes
}

// nearest returns the size, or of a range the one nearest the ideal.
func (s frameSize) nearest() (width, height uint32) {
	if s.kind == discrete {
		return s.values[0], s.values[1]
	}
	within := func(ideal, least, most, step uint32) uint32 {
		size := max(least, min(ideal, most))
		return size - (size-least)%cmp.Or(step, 1)
	}
	return within(idealWidth, s.values[0], s.values[1], s.values[2]), within(idealHeight, s.values[3], s.values[4], s.values[5])
}
