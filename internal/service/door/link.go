package door

import (
	"cmp"
	"context"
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
}

func newLink(client *autopaho.ConnectionManager, welcome *paho.Connack) *link {
	l := &link{client: client, since: time.Now(), maxQoS: 1}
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

// subscribe ignores a refusal, since mien works with an account that may only write.
func (l *link) subscribe(ctx context.Context, topics []string) {
	ctx, cancel := context.WithTimeout(ctx, brokerPatience)
	defer cancel()
	var request paho.Subscribe
	for _, topic := range topics {
		request.Subscriptions = append(request.Subscriptions, paho.SubscribeOptions{Topic: topic})
	}
	_, _ = l.client.Subscribe(ctx, &request)
}
