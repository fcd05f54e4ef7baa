// Package doorstep watches the camera of one door. It keeps a state for each
// face there, has those judged that are due, and says what the screen shows.
package doorstep

import (
	"context"
	"errors"
	"slices"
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
	// A camera that has worked for wellFor is tried again at once, and without a word.
	wellFor = 10 * time.Second
	// A faulty camera works again after some new frames, or once it has outlasted the test for a frozen one.
	freshFrames, thawedAfter = 3, 3 * time.Second
)

// A Door is what a doorstep leads to. Its methods are quick, and do not call the doorstep.
type Door interface {
	// Objection returns why a person may not come in now, or "". For nil it returns what holds against everybody.
	Objection(*enroll.Entry) api.Reason
	// StandsUnlocked reports whether anybody can walk in, so that no face needs judging.
	StandsUnlocked() bool
	// Open sends an opening. Later, and from another goroutine, it passes its event to done: of the kind Opened if it reached an output.
	Open(person, by string, done func(api.Event))
	Publish(api.Event)
	SetFault(part string, err error)
}

// A Verifier decides on the frames that a doorstep feeds it.
type Verifier interface {
	Begin(daemon.Call, api.AttemptRequest) (*daemon.Verification, error)
	// Occupied reports whether an attempt or an enrolment is under way at a camera.
	Occupied(cameraName string) bool
	Epoch() daemon.Epoch
	Obstacle(call daemon.Call, person string) api.Reason
	// Offers returns why a level of liveness cannot be checked.
	Offers(api.Liveness) error
}

// A Doorstep watches its camera once, and feeds the frames to one check at a time. It is safe for concurrent use.
//
//	watching --a face is due--> identifying --verdict--> watching
//	    +------a badge, which also cuts identifying short---> verifying
type Doorstep struct {
	Settings config.Door
	Door     Door
	Cameras  daemon.Cameras
	Verifier Verifier
	// Visits may come from the doorstep before a reload, which has stopped.
	Visits *Visits

	mu        sync.Mutex // held while a frame is judged
	stopped   bool
	current   *check    // nil while watching
	restUntil time.Time // no face is tried before
	noCamera  bool
	lit       time.Time // when the camera last saw anything
	advice    string    // the last that was published
}

// Run keeps the camera open until the context ends, and opens it again after any fault.
func (d *Doorstep) Run(ctx context.Context, camera config.Camera) {
	d.Door.SetFault("liveness", d.Verifier.Offers(d.Settings.Liveness))
	defer d.Door.SetFault("liveness", nil)
	defer d.Door.SetFault("camera", nil)
	for ctx.Err() == nil {
		if d.watch(ctx, camera) {
			parallel.Pause(ctx)
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stopped = true
	d.end(d.current, context.Canceled)
}

func (d *Doorstep) watch(ctx context.Context, camera config.Camera) (faulty bool) {
	began, fresh := time.Now(), 0
	err := d.Cameras.Watch(ctx, camera, func(o capture.Observation) bool {
		d.mu.Lock()
		defer d.mu.Unlock()
		if !o.Repeat {
			fresh++
		}
		if fresh >= freshFrames || time.Since(began) >= thawedAfter {
			d.setCameraFault(nil)
		}
		d.see(o)
		return true
	})
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.end(d.current, err)
	fault, faulty := errors.AsType[cameras.Fault](err)
	if faulty = faulty && time.Since(began) < wellFor; faulty {
		d.setCameraFault(fault.Cause)
	}
	return faulty
}

func (d *Doorstep) setCameraFault(err error) {
	d.noCamera = err != nil
	d.Door.SetFault("camera", err)
}

func (d *Doorstep) see(o capture.Observation) {
	if o.MinFaceSize = d.Settings.FaceSize; o.Face != nil || o.Flaw() != capture.TooDark || d.lit.IsZero() {
		d.lit = o.Time
	}
	d.Visits.see(o)
	for _, visit := range d.Visits.all {
		visit.reconsider(d.circumstances)
	}
	switch {
	case d.current == nil:
		d.advise()
		d.greet()
	case d.current.claim == "" && d.lockedDown():
		d.end(d.current, context.Canceled)
	case !d.current.feed(o, d.Visits):
		d.end(d.current, nil)
	}
}

func (d *Doorstep) circumstances(person string) circumstances {
	return circumstances{d.Verifier.Epoch(), d.Verifier.Obstacle(daemon.Call{Objection: d.Door.Objection}, person)}
}

func (d *Doorstep) lockedDown() bool { return d.Door.Objection(nil) == api.Lockdown }

// greet starts to identify those who are due a verdict.
func (d *Doorstep) greet() {
	idle := d.Settings.BadgeOnly || d.noCamera || d.lockedDown() || d.Door.StandsUnlocked() || time.Now().Before(d.restUntil)
	ready := slices.ContainsFunc(d.Visits.due(), func(p *presence) bool { return p.ready })
	if ready && !idle && !d.Verifier.Occupied(d.Settings.Camera) {
		d.begin(daemon.Call{Unasked: true}, "")
	}
}

// Badge checks the person whom a badge reader or a keypad has named, and opens the door for them.
func (d *Doorstep) Badge(ctx context.Context, call daemon.Call, name string) (api.Verdict, error) {
	d.mu.Lock()
	if d.stopped || d.current != nil && d.current.claim != "" {
		d.mu.Unlock()
		return api.NewVerdict(api.Busy, name), nil
	}
	d.end(d.current, context.Canceled)
	c := d.begin(call, name)
	d.mu.Unlock()
	select {
	case <-c.ended:
	case <-ctx.Done():
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.end(c, context.Canceled)
	return c.verdict, c.err
}
