package door

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"mien/api"
	"mien/internal/service/events"
)

const (
	// A grant that has not reached an output within grantLife is dropped.
	grantLife = 5 * time.Second
	// Once one output has a grant, its event waits no longer than this for the others,
	// since programs that follow the events must get it well before it expires.
	outputPatience = time.Second
)

// An output keeps its own lasting faults.
type output struct {
	name string
	send sender
}

// A sender sends a grant once, and returns nil only if it is known to have arrived. The context ends at the grant's expiry.
type sender func(ctx context.Context, grant api.Event) (api.PanelAnswer, error)

// unanswered is the sender of any output but an access panel.
func unanswered(deliver func(context.Context, api.Event) error) sender {
	return func(ctx context.Context, grant api.Event) (api.PanelAnswer, error) { return "", deliver(ctx, grant) }
}

var errExpired = errors.New("no answer before the grant expired")

// Open waits for no output, and no output waits for another.
func (d *door) Open(person, by string, done func(api.Event)) {
	now := time.Now()
	grant := api.Event{Kind: api.Opened, Time: now, Door: d.Name, Person: person, By: by, ID: rand.Text(), Expires: now.Add(grantLife)}
	permit := d.doors.controller().permit(d.Name)
	if len(d.outputs) == 0 || permit.Err() != nil { // without outputs, it opens by the programs that follow the events
		d.work.Go(func() { done(d.conclude(permit, grant)) })
		return
	}
	answers := make(chan api.Delivery, len(d.outputs)) // has room for all, and is never closed
	for _, o := range d.outputs {
		d.work.Go(func() { answers <- d.send(permit, o, grant) })
	}
	d.work.Go(func() {
		deliveries, late := d.collect(answers)
		event := grant
		event.Outputs = deliveries
		done(d.conclude(permit, event))
		for range late {
			answer := <-answers
			slog.Info("Late answer", "door", d.Name, "id", grant.ID, "outputs", events.Outputs(answer))
		}
	})
}

// send derives its context from the permit, so that it has ended by the time a lockdown is in force.
func (d *door) send(permit context.Context, o output, grant api.Event) api.Delivery {
	ctx, cancel := context.WithDeadlineCause(permit, grant.Expires, errExpired)
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()
	delivery, err := api.Delivery{Output: o.name}, cmp.Or(context.Cause(ctx), d.ctx.Err())
	if err == nil {
		delivery.Answer, err = o.send(ctx, grant)
	}
	if delivery.Delivered = err == nil; err != nil {
		delivery.Fault = err.Error()
	}
	return delivery
}

// collect returns a delivery for each output, and how many of them have yet to answer.
func (d *door) collect(answers <-chan api.Delivery) (deliveries []api.Delivery, late int) {
	for _, o := range d.outputs {
		deliveries = append(deliveries, api.Delivery{Output: o.name, Fault: fmt.Sprint("no answer within ", outputPatience)})
	}
	patience := time.After(outputPatience)
	var enough <-chan time.Time // nil until one output has the grant, and any panel has had its say
	delivered, panelDue := false, d.HasPanel()
	for late = len(deliveries); late > 0; late-- {
		select {
		case answer := <-answers:
			deliveries[slices.IndexFunc(deliveries, func(at api.Delivery) bool { return at.Output == answer.Output })] = answer
			delivered, panelDue = delivered || answer.Delivered, panelDue && answer.Output != d.outputs[0].name
			if delivered && !panelDue {
				enough = patience
			}
		case <-enough:
			return deliveries, late
		}
	}
	return deliveries, 0
}

// conclude publishes a grant's event. Programs act on that, so no lockdown may come between the look at the permit and the event.
func (d *door) conclude(permit context.Context, grant api.Event) (event api.Event) {
	ctl := d.doors.controller()
	ctl.change("", func() {
		event = outcome(grant, context.Cause(permit))
		d.Publish(event)
		if m := ctl.machine(d.Name); m != nil && event.Kind == api.Opened {
			m.lastPerson, m.lastOpening = cmp.Or(event.Person, m.lastPerson), event.Time
		}
	})
	if entered := d.doors.Entered; entered != nil && event.Kind == api.Opened && event.Person != "" {
		d.SetFault("passes", entered(event.Person, "door "+d.Name))
	}
	return event
}

// outcome is the grant's event: an opening, unless a panel refused it, or it was withdrawn before it reached an output, or reached none.
func outcome(grant api.Event, withdrawn error) api.Event {
	delivered := slices.ContainsFunc(grant.Outputs, func(d api.Delivery) bool { return d.Delivered })
	switch lock := grant.Lock(); {
	case lock != nil && lock.Answer == api.PanelRefused:
		grant.Kind, grant.Text, grant.Expires = api.Overruled, "was granted, but the access panel refused the badge", time.Time{}
	case withdrawn != nil && delivered:
		grant.Expires = grant.Time // it is only a record now
	case withdrawn != nil:
		grant.Kind, grant.Text, grant.Expires = api.Faulted, "was granted, but "+withdrawn.Error(), time.Time{}
	case !delivered && len(grant.Outputs) > 0:
		grant.Kind, grant.Text, grant.Expires = api.Faulted, "was granted, but no output confirmed it", time.Time{}
	}
	return grant
}
