package door

import (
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
type output interface {
	// deliver sends a grant once, and returns nil only if it is known to have arrived. The context ends at its expiry.
	deliver(ctx context.Context, grant api.Event) error
}

type namedOutput struct {
	name string
	output
}

var errExpired = errors.New("no answer before the grant expired")

// Open waits for no output, and no output waits for another.
func (d *door) Open(person, by string, done func(api.Event)) {
	now := time.Now()
	grant := api.Event{Kind: api.Opened, Time: now, Door: d.Name, Person: person, By: by, ID: rand.Text(), Expires: now.Add(grantLife)}
	if len(d.outputs) == 0 { // it opens by the programs that follow the events
		d.Publish(grant)
		d.work.Go(func() { done(grant) })
		return
	}
	answers := make(chan api.Delivery, len(d.outputs)) // has room for all, and is never closed
	for _, o := range d.outputs {
		d.work.Go(func() {
			ctx, cancel := context.WithDeadlineCause(d.ctx, grant.Expires, errExpired)
			defer cancel()
			answer := api.Delivery{Output: o.name, Delivered: true}
			if err := o.deliver(ctx, grant); err != nil {
				answer.Delivered, answer.Fault = false, err.Error()
			}
			answers <- answer
		})
	}
	d.work.Go(func() {
		deliveries, late := d.collect(answers)
		event := outcome(grant, deliveries)
		d.Publish(event)
		done(event)
		for range late {
			answer := <-answers
			slog.Info("Late answer", "door", d.Name, "id", grant.ID, "outputs", events.Outputs(answer))
		}
	})
}

// collect returns a delivery for each output, and how many of them have yet to answer.
func (d *door) collect(answers <-chan api.Delivery) (deliveries []api.Delivery, late int) {
	for _, o := range d.outputs {
		deliveries = append(deliveries, api.Delivery{Output: o.name, Fault: fmt.Sprint("no answer within ", outputPatience)})
	}
	patience := time.After(outputPatience)
	var enough <-chan time.Time // nil until one output has the grant
	for late = len(deliveries); late > 0; late-- {
		select {
		case answer := <-answers:
			deliveries[slices.IndexFunc(deliveries, func(at api.Delivery) bool { return at.Output == answer.Output })] = answer
			if answer.Delivered {
				enough = patience
			}
		case <-enough:
			return deliveries, late
		}
	}
	return deliveries, 0
}

// outcome is the grant's event: an opening, or a fault if it reached no output.
func outcome(grant api.Event, deliveries []api.Delivery) api.Event {
	grant.Outputs = deliveries
	if !slices.ContainsFunc(deliveries, func(d api.Delivery) bool { return d.Delivered }) {
		grant.Kind, grant.Text, grant.Expires = api.Faulted, "was granted, but no output confirmed it", time.Time{}
	}
	return grant
}
