package door

import (
	"context"
	"errors"
	"sync"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
	"mien/internal/support/parallel"
)

const (
	retryAfter  = time.Second
	adviceAfter = 700 * time.Millisecond
)

// A door watches its camera once, and feeds the frames to one check at a time.
//
//	watching --somebody steps up--> identifying --verdict--> watching
//	    +---------a badge, which also cuts identifying short---> verifying
type door struct {
	config.Door
	doors *Doors
	ctx   context.Context // ends with these settings

	relay   *relay // nil if there is none
	outputs []namedOutput
	work    sync.WaitGroup // the relay, and the openings under way

	mu        sync.Mutex // held while a frame is judged
	visits    *visits
	current   *check    // nil while watching
	restUntil time.Time // no visitor is tried before
	flaw      capture.Flaw
	flawSince time.Time
	advice    string
}

// A check is the door's attempt on a badge's claim, or else on a visit.
type check struct {
	*daemon.Verification
	by    string
	visit *visit // nil for a badge
	epoch daemon.Epoch

	ended   chan struct{} // closed by end, once the rest is set
	verdict api.Verdict
	err     error
}

// newDoor takes a nil broker if there is none.
func newDoor(ctx context.Context, doors *Doors, settings config.Door, v *visits, b *broker) *door {
	d := &door{Door: settings, doors: doors, ctx: ctx, visits: v}
	if settings.GPIO != nil {
		d.relay = newRelay(settings.GPIO, func(err error) { d.setFault("relay", err) })
		d.outputs = append(d.outputs, namedOutput{"relay", d.relay})
	}
	if settings.Webhook != nil {
		d.outputs = append(d.outputs, namedOutput{"webhook", webhook{settings.Webhook, func(err error) { d.setFault("webhook", err) }}})
	}
	if b != nil {
		d.outputs = append(d.outputs, namedOutput{"mqtt", b})
	}
	return d
}

// subject names a part of a door in a fault.
func subject(door, part string) string { return "door " + door + ", " + part }

func (d *door) setFault(part string, err error) {
	d.doors.Events.SetFault(subject(d.Name, part), err)
}

func (d *door) publish(event api.Event) {
	event.Door, event.Camera = d.Name, d.Camera
	d.doors.Events.Publish(event)
}

func (d *door) run(camera config.Camera) {
	if d.relay != nil {
		d.work.Go(func() { d.relay.run(d.ctx) })
	}
	d.setFault("liveness", d.doors.Verifier.Offers(d.Liveness))
	defer d.setFault("liveness", nil)
	d.watch(camera)
	d.work.Wait()
	d.setFault("camera", nil)
	for _, o := range d.outputs {
		d.setFault(o.name, nil)
	}
}

// watch keeps the camera open, and opens it again after any fault.
func (d *door) watch(camera config.Camera) {
	for d.ctx.Err() == nil {
		began := time.Now()
		err := d.doors.Cameras.Watch(d.ctx, camera, func(o capture.Observation) bool { d.see(o); return true })
		if d.ctx.Err() != nil {
			err = d.ctx.Err()
		}
		d.mu.Lock()
		d.end(d.current, err)
		d.mu.Unlock()
		// A camera that has worked for a while is tried again at once, and without a word.
		if fault, ok := errors.AsType[cameras.Fault](err); ok && time.Since(began) < 10*retryAfter {
			d.setFault("camera", fault.Cause)
			parallel.Pause(d.ctx)
		}
	}
}

func (d *door) see(o capture.Observation) {
	d.mu.Lock()
	defer d.mu.Unlock()
	o.MinFaceSize = d.FaceSize
	d.setFault("camera", nil)
	d.visits.see(o)
	d.advise(o)
	if d.current == nil {
		d.greet()
	} else if !d.current.Feed(o) {
		d.end(d.current, nil)
	}
}

// advise guides somebody who is not yet where an attempt can start.
func (d *door) advise(o capture.Observation) {
	if flaw := o.Flaw(); flaw != d.flaw {
		d.flaw, d.flawSince = flaw, o.Time
	}
	advice := d.flaw.Advice()
	if o.Face == nil {
		advice = ""
	}
	if advice != d.advice && o.Time.Sub(d.flawSince) >= adviceAfter && !d.doors.Verifier.Occupied(d.Camera) {
		d.advice = advice
		d.publish(api.Event{Kind: api.Prompted, Text: advice})
	}
}

// greet starts to identify whoever has stepped up, and is due a verdict.
func (d *door) greet() {
	epoch := d.doors.Verifier.Epoch()
	if visit := d.visits.waiting(epoch); visit != nil && !d.BadgeOnly && !time.Now().Before(d.restUntil) && !d.doors.Verifier.Occupied(d.Camera) {
		d.begin(&check{visit: visit, epoch: epoch}, daemon.Call{Unasked: true}, "")
	}
}

func (d *door) badge(ctx context.Context, call daemon.Call, name string) (api.Verdict, error) {
	c := &check{by: call.By}
	d.mu.Lock()
	if d.ctx.Err() != nil || d.current != nil && d.current.visit == nil {
		d.mu.Unlock()
		return api.NewVerdict(api.Busy, name), nil
	}
	d.end(d.current, context.Canceled)
	d.begin(c, call, name)
	d.mu.Unlock()
	select {
	case <-c.ended:
	case <-ctx.Done():
	case <-d.ctx.Done():
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.end(c, context.Canceled)
	return c.verdict, c.err
}

func (d *door) begin(c *check, call daemon.Call, claim string) {
	call.Door, c.ended = d.Name, make(chan struct{})
	call.Admits = func(p *enroll.Profile) bool {
		now := d.doors.Settings.Config() // which may be newer than the door
		return now.Door(d.Name) != nil && Allows(now.Door(d.Name), p.Name, p.Groups, time.Now())
	}
	request := api.AttemptRequest{Name: claim, Camera: d.Camera, Liveness: d.Liveness}
	if c.Verification, c.err = d.doors.Verifier.Begin(call, request); c.err != nil {
		d.restUntil = time.Now().Add(retryAfter)
		close(c.ended)
	} else if d.current = c; c.Refused() {
		d.end(c, nil)
	} else {
		c.Prompt(api.Prompt{Action: api.LookAhead, Text: "Look at the camera"})
	}
}

// end acts on a check's verdict, if that check is still under way.
func (d *door) end(c *check, cause error) {
	if c == nil || c != d.current {
		return
	}
	defer close(c.ended)
	d.current = nil
	switch c.verdict, c.err = c.End(cause); c.verdict.Result {
	case api.Granted:
		if d.visits.admit(c.verdict.Person) || c.visit == nil {
			d.open(c.verdict.Person, c.by)
		}
	case api.Denied:
		if c.visit != nil && c.verdict.Reason != api.NoFace {
			d.visits.refuse(c.visit, c.epoch)
		}
	case api.Unavailable:
		d.restUntil = time.Now().Add(retryAfter)
	}
}
