package door

import (
	"context"
	"fmt"
	"time"

	"github.com/warthog618/go-gpiocdev"

	"mien/api"
	"mien/config"
)

// A relay holds its line from start to end, inactive but for its pulses.
type relay struct {
	*config.GPIO
	report func(error)
	pulses chan pulse     // holds none, and is never closed
	line   *gpiocdev.Line // nil after a fault
	fault  error          // of the last change of the line
}

// A pulse asks the relay to close, unless its context has ended.
type pulse struct {
	ctx   context.Context
	begun chan<- error
}

func newRelay(settings *config.GPIO, report func(error)) *relay {
	return &relay{GPIO: settings, report: report, pulses: make(chan pulse)}
}

func (r *relay) deliver(ctx context.Context, _ api.Event) error {
	begun := make(chan error, 1)
	select {
	case r.pulses <- pulse{ctx, begun}:
		return <-begun
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (r *relay) run(ctx context.Context) {
	defer r.release()
	defer r.set(0)
	var end <-chan time.Time
	for r.set(0); ; {
		var retry <-chan time.Time
		if r.line == nil {
			retry = time.After(retryAfter)
		}
		select {
		case p := <-r.pulses:
			if p.ctx.Err() != nil {
				p.begun <- context.Cause(p.ctx)
				continue
			}
			r.set(1)
			p.begun <- r.fault
			end = time.After(r.Pulse.Duration)
		case <-end:
			r.set(0)
		case <-retry:
			r.set(0)
		case <-ctx.Done():
			return
		}
	}
}

func (r *relay) set(value int) {
	var err error
	if r.line == nil {
		options := []gpiocdev.LineReqOption{gpiocdev.WithConsumer("mien"), gpiocdev.AsOutput(0)}
		if r.ActiveLow {
			options = append(options, gpiocdev.AsActiveLow)
		}
		r.line, err = gpiocdev.RequestLine(r.Device(), *r.Line, options...)
	}
	if err == nil {
		err = r.line.SetValue(value)
	}
	if err != nil {
		r.release()
		err = fmt.Errorf("line %d of %s: %w", *r.Line, r.Device(), err)
	}
	r.fault = err
	r.report(err)
}

func (r *relay) release() {
	if r.line != nil {
		_ = r.line.Close()
		r.line = nil
	}
}
