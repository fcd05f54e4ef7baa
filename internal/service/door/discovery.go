package door

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/eclipse/paho.golang/paho"

	"mien/internal/support/files"
)

const (
	assistantStatus = "homeassistant/status"
	discoveryFormat = 1
)

// announced lists the topics that the broker may retain from this daemon. Asking the broker instead
// would need the right to read, and could clear the doors of another daemon with the same host name.
type announced struct {
	Format int      `json:"format"`
	Topics []string `json:"topics"`
}

// announce tells Home Assistant about each door, clears those that are gone, and then says that mien is there.
// It goes on after a fault, and returns the first.
func (b *broker) announce(ctx context.Context, l *link) error {
	var was announced
	fault := files.ReadJSON(b.announcedFile, discoveryFormat, &was)
	if errors.Is(fault, fs.ErrNotExist) {
		fault = nil
	}
	remember := func(topics []string) {
		if !slices.Equal(topics, was.Topics) {
			was = announced{discoveryFormat, topics}
			fault = cmp.Or(fault, files.WriteJSON(b.announcedFile, was))
		}
	}
	retained, left := map[string][]byte{}, b.stateTopics()
	for _, door := range b.doors {
		maps.Copy(retained, b.entities(door))
	}
	for _, topic := range was.Topics {
		if _, current := retained[topic]; !current && !slices.Contains(left, topic) {
			retained[topic] = nil
		}
	}
	all := slices.Sorted(maps.Keys(retained))
	remember(slices.Concat(left, all)) // first, so that no crash leaves a topic that is not listed
	for _, topic := range all {
		err := l.publish(ctx, &paho.Publish{Topic: topic, Payload: retained[topic], QoS: 1, Retain: true})
		if err != nil && !isRefusal(err) {
			return err
		}
		if fault = cmp.Or(fault, err); err != nil || retained[topic] != nil {
			left = append(left, topic)
		}
	}
	remember(left)
	clear(l.states)
	b.note(ctx, l, "mqtt state", b.sendStates(ctx, l)) // or the entities would come back with the states of an earlier run
	return cmp.Or(l.publish(ctx, &paho.Publish{Topic: b.availability(), Payload: []byte("online"), QoS: 1, Retain: true}), fault)
}
