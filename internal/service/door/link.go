package door

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/eclipse/paho.golang/autopaho"
	"github.com/eclipse/paho.golang/packets"
	"github.com/eclipse/paho.golang/paho"
)

const brokerPatience = 3 * time.Second

// A link is one connection to the broker. Its session ends with it, so nothing is sent again on the next.
type link struct {
	client *autopaho.ConnectionManager
	since  time.Time
	maxQoS byte

	// Only the broker's run uses these.
	greeted bool              // no state goes out before its topic is listed for clearing
	states  map[string]string // the payload that the broker has taken, by topic
}

func newLink(client *autopaho.ConnectionManager, welcome *paho.Connack) *link {
	l := &link{client: client, since: time.Now(), maxQoS: 1, states: map[string]string{}}
	if p := welcome.Properties; p != nil && p.MaximumQoS != nil {
		l.maxQoS = *p.MaximumQoS
	}
	return l
}

// A refusal is the broker's no to one message.
type refusal struct {
	topic string
	code  byte
}

func (r refusal) Error() string {
	if r.code == packets.PubackNotAuthorized {
		return fmt.Sprintf("the broker refuses %s: let mien's account write to it", r.topic)
	}
	return fmt.Sprintf("the broker refuses %s, with reason code %#x", r.topic, r.code)
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}

// publish can learn of a refusal only with QoS 1.
func (l *link) publish(ctx context.Context, message *paho.Publish) error {
	ctx, cancel := context.WithTimeoutCause(ctx, brokerPatience, fmt.Errorf("no answer from the broker within %v", brokerPatience))
	defer cancel()
	message.QoS = min(message.QoS, l.maxQoS)
	response, err := l.client.Publish(ctx, message)
	switch {
	case err == nil:
		return nil
	case response != nil:
		return refusal{message.Topic, response.ReasonCode}
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (l *link) subscribe(ctx context.Context, subscriptions []paho.SubscribeOptions) error {
	if len(subscriptions) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	_, err := l.client.Subscribe(ctx, &paho.Subscribe{Subscriptions: subscriptions})
	return err
}
