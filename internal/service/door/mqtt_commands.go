package door

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/eclipse/paho.golang/paho"

	"mien/api"
	"mien/config"
)

// The payloads of a command topic.
const (
	openPayload   = "OPEN"
	unlockPayload = "UNLOCK"
	lockPayload   = "LOCK"
)

const (
	// unlockFor bounds an UNLOCK, since its LOCK may never come.
	unlockFor = 10 * time.Minute
	// byMQTT is all that is known of who gave a command: a broker does not say who published.
	byMQTT = "MQTT"
	// maxRequests is how many commands may wait for the one before them.
	maxRequests = 32
)

// A request is a command that has arrived, and waits its turn.
type request struct {
	door, payload string
	link          *link
	arrived       time.Time
}

// commandSubscriptions leave the broker nothing to keep for mien, and are none unless the config allows commands.
func (t topics) commandSubscriptions() (all []paho.SubscribeOptions) {
	const sendNoRetained = 2
	for _, door := range t.doors {
		if t.commands {
			// Without RetainAsPublished, a retained message that comes while mien is subscribed would lose its flag.
			all = append(all, paho.SubscribeOptions{Topic: t.of(door.Name, "command"), RetainAsPublished: true, RetainHandling: sendNoRetained})
		}
	}
	return all
}

// takeCommand only queues it, since an opening waits for its echo from the goroutine that calls this.
func (b *broker) takeCommand(message *paho.Publish) {
	i := slices.IndexFunc(b.doors, func(d config.Door) bool { return b.of(d.Name, "command") == message.Topic })
	if i < 0 || !b.commands {
		return
	}
	r := request{b.doors[i].Name, string(message.Payload), b.link.Load(), time.Now()}
	switch {
	case message.Retain:
		r.ignore("it is retained")
	case r.payload != openPayload && r.payload != unlockPayload && r.payload != lockPayload:
		r.ignore("it is none of OPEN, UNLOCK and LOCK")
	default:
		select {
		case b.requests <- r:
		default:
			r.ignore("too many are waiting")
		}
	}
}

func (r request) ignore(why string) {
	slog.Warn("Ignored a command", "by", byMQTT, "door", r.door, "payload", fmt.Sprintf("%.24s", r.payload), "why", why)
}

// obey carries out the commands in their order, until the context ends. The doors log them.
func (b *broker) obey(ctx context.Context) {
	for {
		select {
		case r := <-b.requests:
			switch {
			case r.payload == lockPayload: // which is safe however late
				b.served.endHold(byMQTT, r.door)
			case !b.isFresh(ctx, r):
				r.ignore("it may be old")
			case r.payload == openPayload:
				b.give(ctx, api.DoorCommand{Action: api.OpenDoor, Door: r.door})
			default:
				b.give(ctx, api.DoorCommand{Action: api.HoldDoor, Door: r.door, For: unlockFor.String()})
			}
		case <-ctx.Done():
			return
		}
	}
}

// give logs a failure, since MQTT has nobody to answer to.
func (b *broker) give(ctx context.Context, command api.DoorCommand) {
	if _, err := b.served.Command(ctx, byMQTT, command); err != nil {
		slog.Warn("A command failed", "by", byMQTT, "door", command.Door, "why", err)
	}
}

// isFresh has the broker answer once more on the request's connection. A command can lie in the socket
// of a frozen daemon for hours, but the broker gives that connection up after a few seconds.
func (b *broker) isFresh(ctx context.Context, r request) bool {
	return r.link != nil && r.link.subscribe(ctx, b.commandSubscriptions()) == nil && b.link.Load() == r.link && time.Since(r.arrived) < grantLife
}

// endHold is the half of a release that leaves a lockdown alone.
func (ds *Doors) endHold(by, name string) {
	p := ds.controller()
	p.change(by, func() {
		if m := p.machine(name); m != nil {
			m.publish(api.Event{Kind: api.Commanded, By: by, Text: "lock"})
			m.hold = order{}
		}
	})
}
