package door

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/eclipse/paho.golang/paho"

	"mien/api"
	"mien/internal/support/files"
)

const (
	assistantStatus = "homeassistant/status"
	discoveryFormat = 1
	// A grant that lay in a stalled connection must not count.
	unexpiredType = "{{ value_json.event_type if as_timestamp(value_json.expires) > now().timestamp() else '' }}"
)

// discovery is what the broker should retain for Home Assistant, by topic. An empty payload clears its topic.
func (t topics) discovery() map[string][]byte {
	retained := map[string][]byte{}
	for _, door := range t.doors {
		id := slug(t.prefix) + "_" + slug(door.Name)
		topic := func(component, path string) string { return "homeassistant/" + component + "/" + path + "/config" }
		device := object{"identifiers": []string{id}, "name": door.Name, "manufacturer": "mien", "sw_version": api.Version}
		// A device trigger has no state. An event entity keeps its last grant, and replays it whenever it becomes available.
		retained[topic("event", id)] = nil
		for _, result := range []api.Result{api.Granted, api.Denied} {
			retained[topic("device_automation", id+"/"+string(result))] = encoded(object{
				"device": device, "automation_type": "trigger", "type": result, "subtype": "visit",
				"topic": t.of(door.Name, "event"), "value_template": unexpiredType, "payload": result,
			})
		}
		retained[topic("sensor", id)] = encoded(object{
			"device": device, "name": "Prompt", "unique_id": id + "_sensor", "availability_topic": t.availability(),
			"state_topic": t.of(door.Name, "prompt"), "value_template": "{{ value_json.text }}",
		})
	}
	return retained
}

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
	retained := b.discovery()
	for _, topic := range was.Topics {
		if _, current := retained[topic]; !current {
			retained[topic] = nil
		}
	}
	all := slices.Sorted(maps.Keys(retained))
	remember(all) // first, so that no crash leaves a topic that is not listed
	var left []string
	for _, topic := range all {
		err := l.publish(ctx, &paho.Publish{Topic: topic, Payload: retained[topic], QoS: 1, Retain: true})
		if _, refused := errors.AsType[refusal](err); err != nil && !refused {
			return err
		}
		if fault = cmp.Or(fault, err); err != nil || retained[topic] != nil {
			left = append(left, topic)
		}
	}
	remember(left)
	return cmp.Or(l.publish(ctx, &paho.Publish{Topic: b.availability(), Payload: []byte("online"), QoS: 1, Retain: true}), fault)
}
