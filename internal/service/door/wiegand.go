package door

import (
	"cmp"
	"context"
	"sync"
	"time"

	"mien/api"
	"mien/config"
	"mien/internal/service/wiegand"
	"mien/internal/support/parallel"
)

// A wiegandPanel is an accessPanel on two GPIO lines. It never answers.
type wiegandPanel struct {
	settings *config.Wiegand
	request  requestLine

	mu       sync.Mutex // held for a whole frame
	pins     []*pin     // D0 and D1, while it runs
	lastSent time.Time
}

// run holds the lines at rest, and finds out each second whether they still work.
func (p *wiegandPanel) run(ctx context.Context, report func(error)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, settings := range p.settings.Pins() {
		line := &pin{request: p.request, settings: settings, report: func(error) {}}
		defer line.release()
		p.pins = append(p.pins, line)
	}
	for ctx.Err() == nil {
		report(cmp.Or(p.drive(0, false), p.drive(1, false)))
		p.mu.Unlock()
		parallel.Pause(ctx)
		p.mu.Lock()
	}
	p.pins = nil
	return nil
}

func (p *wiegandPanel) drive(line int, active bool) error {
	p.pins[line].drive(active)
	return p.pins[line].fault
}

func (p *wiegandPanel) send(ctx context.Context, frame wiegand.Frame) (api.PanelAnswer, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	time.Sleep(time.Until(p.lastSent.Add(2 * wiegand.FrameGap)))
	if p.pins == nil {
		return "", errNoPanel
	} else if err := cmp.Or(context.Cause(ctx), p.pins[0].fault, p.pins[1].fault); err != nil {
		return "", err
	}
	defer func() { p.lastSent = time.Now() }()
	return "", wiegand.Send(frame, p.drive)
}
