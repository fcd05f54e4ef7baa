package door

import (
	"fmt"
	"time"

	"github.com/warthog618/go-gpiocdev"

	"mien/config"
)

// debounce is how long an input must keep a level. It is done here, since not every kernel and chip offers it.
const debounce = 30 * time.Millisecond

// A line is 1 while it is active.
type line interface {
	Value() (int, error)
	SetValue(int) error
	Close() error
}

// A requestLine returns an inactive output, or an input if there is a function to call at its edges.
// That function must not block, since Close waits for it.
type requestLine func(p *config.Pin, edge func()) (line, error)

func requestFromKernel(p *config.Pin, edge func()) (line, error) {
	options, bias := []gpiocdev.LineReqOption{gpiocdev.WithConsumer("mien")}, gpiocdev.WithPullDown
	if p.ActiveLow {
		options, bias = append(options, gpiocdev.AsActiveLow), gpiocdev.WithPullUp
	}
	if edge == nil {
		options = append(options, gpiocdev.AsOutput(0))
	} else { // the bias makes a cut wire inactive
		options = append(options, gpiocdev.WithBothEdges, bias, gpiocdev.WithEventHandler(func(gpiocdev.LineEvent) { edge() }))
	}
	return gpiocdev.RequestLine(p.Device(), *p.Line, options...)
}

// A pin holds a line, and requests it anew after a fault.
type pin struct {
	request requestLine
	edge    func() // nil for an output
	report  func(error)

	settings *config.Pin // nil if the door has no such line
	line     line        // nil after a fault
	fault    error
}

// rewire gives the line up, unless the settings mean the same one.
func (p *pin) rewire(settings *config.Pin) (changed bool) {
	was := p.settings
	p.settings = settings
	if was == settings || was != nil && settings != nil && was.Place() == settings.Place() && was.ActiveLow == settings.ActiveLow {
		return false
	}
	p.release()
	p.fault = nil
	p.report(nil)
	return true
}

// use reports whether there is a line, and the work on it succeeded.
func (p *pin) use(work func(line) error) bool {
	if p.settings == nil {
		return false
	}
	if p.fault = p.try(work); p.fault != nil {
		p.release()
		p.fault = fmt.Errorf("%s: %w", p.settings.Place(), p.fault)
	}
	p.report(p.fault)
	return p.fault == nil
}

func (p *pin) try(work func(line) error) error {
	if p.line == nil {
		requested, err := p.request(p.settings, p.edge)
		if err != nil {
			return err
		}
		p.line = requested
	}
	return work(p.line)
}

// drive reports whether the output is now known to be active.
func (p *pin) drive(active bool) bool {
	value := 0
	if active {
		value = 1
	}
	return p.use(func(l line) error { return l.SetValue(value) }) && active
}

func (p *pin) release() {
	if p.line == nil {
		return
	}
	if p.edge == nil {
		_ = p.line.SetValue(0) // a line may keep its level once it is given up
	}
	_ = p.line.Close()
	p.line = nil
}

// An input is a debounced pin.
type input struct {
	pin
	known, active bool
	settles       time.Time // when a new level will count; zero if there is none
}

func (in *input) rewire(settings *config.Pin) {
	if in.pin.rewire(settings) {
		in.known = false
	}
}

// sample reports a change of level. The first level is none, so a stuck or miswired button opens nothing.
func (in *input) sample(now time.Time) (changed bool) {
	var value int
	knew := in.known
	in.known = in.use(func(l line) (err error) { value, err = l.Value(); return err })
	switch active := value == 1; {
	case !knew || !in.known || active == in.active:
		in.active, in.settles = active, time.Time{}
	case in.settles.IsZero():
		in.settles = now.Add(debounce)
	case !now.Before(in.settles):
		in.active, in.settles, changed = active, time.Time{}, true
	}
	return changed
}
