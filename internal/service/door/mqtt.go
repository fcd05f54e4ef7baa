package door

import (
	"context"
	"errors"
	"time"

	"mien/api"
)

// echoPatience leaves the check enough of outputPatience.
const echoPatience = outputPatience / 3

var (
	errOffline = errors.New("there is no connection to the broker")
	errLost    = errors.New("the connection to the broker is lost")
)

// deliver publishes a grant with QoS 0. With any higher, the broker would queue it for absent
// subscribers, and send it again to those who reconnect.
func (b *broker) deliver(ctx context.Context, grant api.Event) error {
	l := b.link.Load()
	if l == nil {
		return errOffline
	}
	err := b.confirmed(ctx, l, grant)
	if b.link.Load() == l { // or else the connection has the fault
		b.setDoorFault(grant.Door, err)
	}
	return err
}

// confirmed learns what QoS 0 does not tell. The broker has taken a grant if it sends it back.
// An account that may not read gets no echo, so a check that grants nothing then follows on the
// same topic with QoS 1: the broker takes messages in order, and would refuse both or neither.
func (b *broker) confirmed(ctx context.Context, l *link, grant api.Event) error {
	message, echo := b.message(grant), make(chan struct{}, 1)
	b.echoes.Store(string(message.Payload), echo)
	defer b.echoes.Delete(string(message.Payload))
	if err := l.publish(ctx, message); err != nil {
		return err
	}
	patience := time.After(echoPatience)
	if l.maxQoS == 0 {
		patience = nil // such a broker acknowledges no check
	}
	select {
	case <-echo:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-patience:
	}
	err := l.publish(ctx, b.check(grant))
	switch {
	case len(echo) > 0:
		return nil
	case b.link.Load() != l: // a check on the next connection says nothing of the grant
		return errLost
	}
	return err
}

func (b *broker) setDoorFault(door string, err error) { b.bus.SetFault(subject(door, "mqtt"), err) }

func (b *broker) clearDoorFaults() {
	for _, door := range b.doors {
		b.setDoorFault(door.Name, nil)
	}
}
