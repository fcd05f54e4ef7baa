package door

import (
	"context"
	"fmt"
	"time"

	"github.com/warthog618/go-gpiocdev"

	"mien/config"
)

// A relay holds its line from start to end, inactive but for its pulses.
type relay struct {
	*config.GPIO
	report func(error)
	grants chan time.Time // their expiries; holds one, and is never closed
	line   *gpiocdev.Line // nil after a fault
}

func newRelay(settings *config.GPIO, report func(error)) *relay {
	return &relay{GPIO: settings, report: report, grants: make(chan time.Time, 1)}
}

func (r *relay) pulse(expires time.Time) {
	select {
	case r.grants <- expires:
	default:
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
		case expires := <-r.grants:
			if time.Now().Before(expires) {
				r.set(1)
				end = time.After(r.Pulse.Duration)
			}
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
	r.report(err)
}

func (r *relay) release() {
	if r.line != nil {
		_ = r.line.Close()
		r.line = nil
	}
}
