package door

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/eclipse/paho.golang/paho"

	"mien/api"
	"mien/config"
)

// topics says what goes where on MQTT.
type topics struct {
	prefix string
	doors  []config.Door
	// commands is whether the config allows any.
	commands bool
}

func (t topics) has(door string) bool {
	return slices.ContainsFunc(t.doors, func(d config.Door) bool { return d.Name == door })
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

// message is nil for an event that MQTT does not carry. It is sent at most once and never retained, so that nothing can bring it back.
func (t topics) message(e api.Event) *paho.Publish {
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
	return expiring(t.of(e.Door, leaf), payload, expires)
}

// check is what the broker acknowledges in place of a grant. It may be queued, so it holds no person and no id.
func (t topics) check(grant api.Event) *paho.Publish {
	message := expiring(t.of(grant.Door, "event"), object{"event_type": "check", "door": grant.Door, "time": grant.Time, "expires": grant.Expires}, grant.Expires)
	message.QoS = 1
	return message
}

func expiring(topic string, payload object, expires time.Time) *paho.Publish {
	life := uint32(max(time.Until(expires).Seconds(), 1))
	return &paho.Publish{Topic: topic, Payload: encoded(payload), Properties: &paho.PublishProperties{MessageExpiry: &life}}
}

// subscriptions bring Home Assistant's restarts, and the echoes of grants.
func (t topics) subscriptions() []paho.SubscribeOptions {
	all := []paho.SubscribeOptions{{Topic: assistantStatus}}
	for _, door := range t.doors {
		all = append(all, paho.SubscribeOptions{Topic: t.of(door.Name, "event")})
	}
	return all
}
