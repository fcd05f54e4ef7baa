package door

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/warthog618/go-gpiocdev"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/service/daemon"
	"mien/internal/service/keyboard"
	"mien/internal/service/wiegand"
	"mien/internal/support/parallel"
)

var errBadFrame = errors.New("it sent a frame that is not of 26 or 34 bits with the right parity")

// A reader is one in front of a door, which names the person there.
type reader struct {
	doors *Doors
	door  string
	config.Wiring
}

// ClaimOf returns the name to check for a badge's holder. A badge that nobody has gets a name that nobody is meant to have, and so a refusal like any other.
func (ds *Doors) ClaimOf(holder *enroll.Entry) (name string, err error) {
	const nobody = "(unknown badge)"
	if holder != nil {
		return holder.Name, nil
	} else if ds.Roster().Find(nobody) != nil {
		return "", api.Invalid(errors.New("nobody has that badge"))
	}
	return nobody, nil
}

// present has the door check a badge's holder. The verdict is an event, and a badge that comes meanwhile is dropped.
func (r reader) present(ctx context.Context, holder *enroll.Entry) {
	name, err := r.doors.ClaimOf(holder)
	if err == nil {
		_, err = r.doors.Badge(ctx, daemon.Call{By: "the badge reader"}, api.AttemptRequest{Name: name, Door: r.door})
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, context.Canceled) {
		r.doors.Events.Publish(api.Event{Kind: api.Faulted, Door: r.door, Text: "a badge was read, but " + err.Error()})
	}
}

// holder is nil unless just one person's badge gives the frame.
func (r reader) holder(frame wiegand.Frame) (holder *enroll.Entry) {
	for _, person := range r.doors.Roster() {
		if theirs, _ := wiegand.Encode(person.Badge, frame.Length, r.Facility); theirs != frame {
			continue
		} else if holder != nil {
			return nil
		}
		holder = person
	}
	return holder
}

func (r reader) readUSB(ctx context.Context, report func(error)) error {
	var checks sync.WaitGroup
	defer checks.Wait()
	return keyboard.Read(ctx, r.USBReader, func() { report(nil) }, func(number string) {
		checks.Go(func() { r.present(ctx, r.doors.Roster().WithBadge(number)) })
	})
}

// readWiegand counts falling edges. Each pulse has one, whether or not a transistor inverts it.
func (r reader) readWiegand(ctx context.Context, report func(error)) error {
	const backlog = 256
	in, pulses := r.WiegandIn.Pins(), make(chan wiegand.Pulse, backlog) // never closed
	offsets := []int{*in[0].Line, *in[1].Line}
	lines, err := gpiocdev.RequestLines(in[0].Device(), offsets, // one request, so that the kernel keeps the order
		gpiocdev.WithConsumer("mien"), gpiocdev.WithFallingEdge, gpiocdev.WithPullUp, gpiocdev.WithEventBufferSize(backlog),
		gpiocdev.WithEventHandler(func(e gpiocdev.LineEvent) {
			select {
			case pulses <- wiegand.Pulse{Bit: slices.Index(offsets, e.Offset), At: e.Timestamp}:
			default: // a flood makes no valid frame
			}
		}))
	if err != nil {
		return fmt.Errorf("%s: %w", in[0].Device(), err)
	}
	defer lines.Close()
	report(nil)
	var work sync.WaitGroup
	defer work.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	work.Go(func() {
		wiegand.Receive(ctx, pulses, func(frame wiegand.Frame) {
			if !frame.Valid() {
				report(errBadFrame)
				return
			}
			report(nil)
			work.Go(func() { r.present(ctx, r.holder(frame)) })
		})
	})
	for ; ctx.Err() == nil; parallel.Pause(ctx) { // a chip that vanishes sends no event
		if err := lines.Values(make([]int, len(offsets))); err != nil {
			return fmt.Errorf("%s: %w", in[0].Device(), err)
		}
	}
	return nil
}
