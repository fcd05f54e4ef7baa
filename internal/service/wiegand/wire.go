package wiegand

import (
	"context"
	"errors"
	"time"
)

const (
	// A bit is a pulse on the line D0 or D1.
	pulseWidth, bitInterval = 50 * time.Microsecond, time.Millisecond
	// longestInterval is the most that a panel has to wait for the next bit.
	longestInterval = 20 * time.Millisecond
	// FrameGap is a silence that ends a frame.
	FrameGap = 100 * time.Millisecond
)

var errStalled = errors.New("the machine stalled within the frame, so the panel may have dropped it")

// Send pulses the line of each bit. It never breaks off by choice, since the start of one frame may be another.
func Send(f Frame, drive func(line int, active bool) error) (err error) {
	last := time.Now()
	for place := range f.Length {
		spinUntil(last.Add(bitInterval))
		if time.Since(last) > longestInterval {
			err = errStalled
		}
		fault := drive(f.Bit(place), true)
		last = time.Now()
		spinUntil(last.Add(pulseWidth))
		if fault = errors.Join(fault, drive(f.Bit(place), false)); fault != nil {
			return fault
		}
	}
	return err
}

// spinUntil does not sleep, since on a busy machine waking takes longer than a bit.
func spinUntil(moment time.Time) {
	for time.Now().Before(moment) {
	}
}

// A Pulse is one bit, with the kernel's time for it.
type Pulse struct {
	Bit int
	At  time.Duration
}

// Receive gathers pulses into frames, valid or not, until the context ends.
func Receive(ctx context.Context, pulses <-chan Pulse, deliver func(Frame)) {
	var frame Frame
	var last time.Duration
	var silence <-chan time.Time
	finish := func() {
		if frame.Length > 0 {
			deliver(frame)
		}
		frame, silence = Frame{}, nil
	}
	for {
		select {
		case pulse := <-pulses:
			if pulse.At-last > FrameGap { // two frames that a busy machine hands over together
				finish()
			}
			frame, last, silence = Frame{frame.Length + 1, frame.Bits<<1 | uint64(pulse.Bit)}, pulse.At, time.After(FrameGap)
		case <-silence:
			if len(pulses) > 0 {
				continue
			}
			finish()
		case <-ctx.Done():
			return
		}
	}
}
