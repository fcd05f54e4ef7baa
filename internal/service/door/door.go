package door

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/service/daemon"
	"mien/internal/support/parallel"
)

const (
	// A grant that has not reached an output within grantLife is dropped.
	grantLife   = 5 * time.Second
	retryAfter  = time.Second
	adviceAfter = 700 * time.Millisecond
)

// A door runs one attempt at a time.
//
//	watching --somebody steps up--> identifying --verdict--> watching
//	    +---------a badge, which also cuts identifying short---> verifying
type door struct {
	config.Door
	daemon *daemon.Daemon
	ctx    context.Context // ends with these settings
	visits *visits

	frames  chan struct{} // wakes the identifier; never closed
	turn    sync.Mutex    // held during an attempt
	badges  atomic.Int64  // that are waiting or being checked
	giveWay atomic.Pointer[context.CancelFunc]
	relay   *relay
	hooks   sync.WaitGroup

	// Only the camera's watcher uses these.
	flaw      capture.Flaw
	flawSince time.Time
	advice    string
}

func newDoor(ctx context.Context, d *daemon.Daemon, settings config.Door, v *visits) *door {
	door := &door{Door: settings, daemon: d, ctx: ctx, visits: v, frames: make(chan struct{}, 1)}
	if settings.GPIO != nil {
		door.relay = newRelay(settings.GPIO, func(err error) { door.setFault("relay", err) })
	}
	return door
}

func (d *door) setFault(part string, err error) { d.daemon.SetFault("door "+d.Name+", "+part, err) }

func (d *door) run() {
	var work sync.WaitGroup
	if d.relay != nil {
		work.Go(func() { d.relay.run(d.ctx) })
	}
	if !d.BadgeOnly {
		work.Go(d.identify)
	}
	d.watch()
	work.Wait()
	d.turn.Lock()
	defer d.turn.Unlock()
	d.hooks.Wait()
	for _, part := range []string{"camera", "relay", "webhook"} {
		d.setFault(part, nil)
	}
}

// watch keeps the camera open, and opens it again after any fault.
func (d *door) watch() {
	for d.ctx.Err() == nil {
		began := time.Now()
		err := d.daemon.Observe(d.ctx, d.Camera, func(o capture.Observation) {
			o.MinFaceSize = d.FaceSize
			d.setFault("camera", nil)
			d.visits.see(o)
			d.advise(o)
			parallel.Wake(d.frames)
		})
		// A camera that has worked for a while is tried again at once, and without a word.
		if d.ctx.Err() == nil && time.Since(began) < 10*retryAfter {
			d.setFault("camera", err)
			daemon.Pause(d.ctx)
		}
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
	if advice != d.advice && o.Time.Sub(d.flawSince) >= adviceAfter && !d.daemon.Occupied(d.Camera) {
		d.advice = advice
		d.publish(api.Event{Kind: api.Prompted, Text: advice})
	}
}

func (d *door) publish(event api.Event) {
	event.Door, event.Camera = d.Name, d.Camera
	d.daemon.Publish(event)
}

func (d *door) identify() {
	for {
		select {
		case <-d.ctx.Done():
			return
		case <-d.frames:
		}
		epoch := d.daemon.Epoch()
		visit := d.visits.waiting(epoch)
		if visit == nil || d.daemon.Occupied(d.Camera) {
			continue
		}
		switch verdict, err := d.walkUp(); {
		case err != nil || verdict.Reason == api.Match:
		case verdict.Result == api.Denied && verdict.Reason != api.NoFace:
			d.visits.refuse(visit, epoch)
		case verdict.Result == api.Unavailable:
			daemon.Pause(d.ctx)
		}
	}
}

func (d *door) walkUp() (api.Verdict, error) {
	ctx, cancel := context.WithCancel(d.ctx)
	defer cancel()
	if d.giveWay.Store(&cancel); d.badges.Load() > 0 {
		return api.Verdict{}, context.Canceled
	}
	return d.attempt(ctx, daemon.Call{Prompt: func(api.Prompt) {}}, "")
}

func (d *door) badge(ctx context.Context, call daemon.Call, name string) (api.Verdict, error) {
	defer d.badges.Add(-1)
	if d.badges.Add(1) > 1 {
		return api.NewVerdict(api.Busy, name), nil
	}
	if cancel := d.giveWay.Load(); cancel != nil {
		(*cancel)()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()
	return d.attempt(ctx, call, name)
}

func (d *door) attempt(ctx context.Context, call daemon.Call, claim string) (api.Verdict, error) {
	d.turn.Lock()
	defer d.turn.Unlock()
	call.Door = &d.Door
	call.Admits = func(p *enroll.Profile) bool {
		c := d.daemon.Config() // which may be newer than the door
		return c.Door(d.Name) != nil && Allows(c.Door(d.Name), p.Name, p.Groups, time.Now())
	}
	verdict, err := d.daemon.Attempt(ctx, call, api.AttemptRequest{Name: claim, Camera: d.Camera, Liveness: d.Liveness})
	if err == nil && verdict.Result == api.Granted && (d.visits.admit(verdict.Person) || claim != "") {
		d.open(verdict.Person, call.By)
	}
	return verdict, err
}

// open waits for no output.
func (d *door) open(person, by string) {
	grant := api.Event{Kind: api.Opened, Time: time.Now(), Door: d.Name, Person: person, By: by, ID: rand.Text(), Expires: time.Now().Add(grantLife)}
	if d.relay != nil {
		d.relay.pulse(grant.Expires)
	}
	if d.Webhook != nil {
		d.hooks.Go(func() { d.setFault("webhook", post(d.ctx, d.Webhook, grant)) })
	}
	d.publish(grant)
}
