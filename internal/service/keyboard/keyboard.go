// Package keyboard reads the numbers that a USB badge reader types, from its event device.
package keyboard

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// From linux/input.h and linux/input-event-codes.h.
const (
	grabRequest             = 0x40044590 // EVIOCGRAB
	keyEvent, pressed       = 1, 1
	tab, enter, keypadEnter = 15, 28, 96
	leftShift, rightShift   = 42, 54
	capsLock, numLock       = 58, 69
)

// layout has the character of each key, by its code on a US keyboard. A comma parts facility and card, as a colon does.
const layout = "??1234567890-???QWERTYUIOP????ASDFGHJKL:????ZXCVBNM:???????????????????789-456?1230"

const (
	// Keys that are older than typingPause belong to a number that was never finished.
	typingPause = 5 * time.Second
	// longest is more than any badge has.
	longest = 64
)

type event struct {
	Time       unix.Timeval
	Type, Code uint16
	Value      int32
}

// Read passes on each number until the device fails or the context ends, and calls ready once it is open.
// It takes the device for itself, so that no number lands in a console or a browser.
func Read(ctx context.Context, path string, ready func(), deliver func(number string)) error {
	device, err := os.Open(path)
	if err != nil {
		return err
	}
	defer device.Close()
	defer context.AfterFunc(ctx, func() { _ = device.Close() })()
	raw, err := device.SyscallConn() // Fd would keep Close from ending a read
	if err != nil {
		return err
	}
	_ = raw.Control(func(fd uintptr) { err = unix.IoctlSetInt(int(fd), grabRequest, 1) }) // it fails only once the context has ended
	if err != nil {
		return fmt.Errorf("%s cannot be taken as a keyboard: %w", path, err)
	}
	ready()
	return readNumbers(device, deliver)
}

// readNumbers keeps a ? for a key that no badge has, so that the rest is not taken for somebody's number.
func readNumbers(events io.Reader, deliver func(number string)) error {
	var number []byte
	var last int64
	for buffered := bufio.NewReader(events); ; {
		var e event
		if err := binary.Read(buffered, binary.NativeEndian, &e); err != nil {
			return err
		} else if e.Type != keyEvent || e.Value != pressed {
			continue
		}
		if time.Duration(e.Time.Nano()-last) > typingPause {
			number = nil
		}
		switch last = e.Time.Nano(); e.Code {
		case leftShift, rightShift, capsLock, numLock:
		case tab, enter, keypadEnter:
			if len(number) > 0 {
				deliver(string(number))
			}
			number = nil
		default:
			number = append(number[:min(len(number), longest)], character(e.Code))
		}
	}
}

func character(code uint16) byte {
	if int(code) < len(layout) {
		return layout[code]
	}
	return '?'
}
