package door

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	"github.com/eclipse/paho.golang/paho"

	"mien/api"
	"mien/config"
)

const assistantStatus = "homeassistant/status"

// topics says what goes where on MQTT.
type topics struct {
	prefix string
	doors  []config.Door
}

var special = regexp.MustCompile(`[^a-zA-Z0-9-]`)

// slug keeps a name from being read as levels or wildcards, and different names apart.
func slug(name string) string {
	return special.ReplaceAllStringFunc(name, func(character string) string { return fmt.Sprintf("_%x", character) })
}

func (t topics) availability() string        { return t.prefix + "/availability" }
func (t topics) of(door, leaf string) string { return t.prefix + "/" + slug(door) + "/" + leaf }

type object = map[string]any

func encoded(value object) []byte {
	payload, _ := json.Marshal(value) // plain values always encode
	return payload
}

// messages are at most once and never retained, so that nothing can bring one back.
func (t topics) messages(e api.Event) []*paho.Publish {
	expires := cmp.Or(e.Expires, e.Time.Add(grantLife))
	leaf, payload := "event", object{"door": e.Door, "time": e.Time, "expires": expires}
	switch {
	case e.Kind == api.Opened:
		payload["event_type"], payload["person"], payload["id"] = api.Granted, e.Person, e.ID
	case e.Kind == api.Decided && e.Verdict.Result == api.Denied && e.Verdict.Reason != api.NoFace:
		payload["event_type"], payload["person"], payload["reason"] = api.Denied, e.Person, e.Verdict.Reason
	case e.Kind == api.Prompted:
		leaf, payload["text"], payload["action"] = "prompt", e.Text, e.Action
	default:
		return nil
	}
	life := uint32(max(time.Until(expires).Seconds(), 1))
	return []*paho.Publish{{Topic: t.of(e.Door, leaf), Payload: encoded(payload), Properties: &paho.PublishProperties{MessageExpiry: &life}}}
}

// announcements tell Home Assistant about each door, and then that it is there.
func (t topics) announcements() (messages []*paho.Publish) {
	for _, door := range t.doors {
		id := slug(t.prefix) + "_" + slug(door.Name)
		discover := func(component string, entity object) {
			entity["unique_id"], entity["availability_topic"] = id+"_"+component, t.availability()
			entity["device"] = object{"identifiers": []string{id}, "name": door.Name, "manufacturer": "mien", "sw_version": api.Version}
			messages = append(messages, &paho.Publish{Topic: "homeassistant/" + component + "/" + id + "/config", Payload: encoded(entity), Retain: true})
		}
		discover("event", object{
			"name": "Visit", "state_topic": t.of(door.Name, "event"), "event_types": []api.Result{api.Granted, api.Denied},
			// A grant that lay in a stalled connection must not count.
			"value_template": "{{ value if as_timestamp(value_json.expires) > now().timestamp() else '' }}",
		})
		discover("sensor", object{"name": "Prompt", "state_topic": t.of(door.Name, "prompt"), "value_template": "{{ value_json.text }}"})
	}
	return append(messages, &paho.Publish{Topic: t.availability(), Payload: []byte("online"), Retain: true})
}
