package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mien/internal/dev/fixture"
)

// retained is the discovery that Home Assistant would get if it started now, by topic.
func (b *broker) retained() map[string]string {
	b.t.Helper()
	return b.retainedAt("homeassistant/#")
}

func (b *broker) retainedAt(filter string) map[string]string {
	b.t.Helper()
	// The broker answers subscriptions in order, so the mark comes last.
	b.client("mosquitto_pub", "-r", "-q", "1", "-t", "mark", "-m", "end").exits(0)
	subscriber := b.client("mosquitto_sub", "-v", "-t", filter, "-t", "mark")
	subscriber.awaits("mark end")
	lines, _, _ := strings.Cut(subscriber.signal(syscall.SIGKILL).String(), "mark end")
	all := map[string]string{}
	for line := range strings.Lines(lines) {
		topic, payload, _ := strings.Cut(line, " ")
		all[topic] = strings.TrimSpace(payload)
	}
	return all
}

// awaitDiscovery waits until the broker retains the discovery of just these doors.
func (b *broker) awaitDiscovery(ids ...string) {
	b.t.Helper()
	var want []string
	for _, id := range ids {
		want = append(want, "homeassistant/device_automation/"+id+"/denied/config", "homeassistant/device_automation/"+id+"/granted/config", "homeassistant/sensor/"+id+"/config",
			"homeassistant/sensor/"+id+"/person/config", "homeassistant/binary_sensor/"+id+"/problem/config")
	}
	slices.Sort(want)
	fixture.Eventually(b.t, "the broker retains "+strings.Join(want, ", "), func() bool { return slices.Equal(slices.Sorted(maps.Keys(b.retained())), want) })
}

func doorsCalled(names ...string) (config string) {
	for _, name := range names {
		config += camera(name, dog) + "[[door]]\nname = '" + name + "'\ncamera = '" + name + "'\n"
	}
	return config
}

func TestHomeAssistantGetsTriggersInPlaceOfAnEventEntity(t *testing.T) {
	t.Parallel()
	const entity = "homeassistant/event/house_front/config"
	b := startBroker(t)
	b.client("mosquitto_pub", "-r", "-q", "1", "-t", entity, "-m", `{"name":"Visit"}`).exits(0)
	subscriber := b.subscribe()
	startDaemon(t, b.config()+doorsCalled("front"))
	subscriber.awaits("house/availability online")
	if before, _, _ := strings.Cut(subscriber.String(), "house/availability online"); !strings.Contains(before, entity+" (null)") {
		t.Errorf("the entity becomes available before it is cleared, and so replays its grant:\n%s", subscriber)
	}
	b.awaitDiscovery("house_front")
	for _, result := range []string{"granted", "denied"} {
		var trigger map[string]any
		fixture.Check(json.Unmarshal([]byte(b.retained()["homeassistant/device_automation/house_front/"+result+"/config"]), &trigger))
		fixture.Equal(t, "the device", trigger["device"].(map[string]any)["identifiers"], any([]any{"house_front"}))
		delete(trigger, "device")
		fixture.Equal(t, "the trigger", trigger, map[string]any{
			"automation_type": "trigger", "type": result, "subtype": "visit", "topic": "house/front/event", "payload": result,
			"value_template": "{{ value_json.event_type if as_timestamp(value_json.expires) > now().timestamp() else '' }}",
		})
	}
}

func TestDiscoveryOfADoorThatIsGoneIsCleared(t *testing.T) {
	t.Parallel()
	b := startBroker(t, "topic write #")
	startDaemon(t, b.config()+doorsCalled("neighbour"))
	d := startDaemon(t, b.config()+doorsCalled("front", "back"))
	b.awaitDiscovery("house_neighbour", "house_front", "house_back")
	d.configure(b.config() + doorsCalled("front"))
	b.awaitDiscovery("house_neighbour", "house_front")

	d.stop()
	d.configure(b.config() + doorsCalled("main"))
	d.restart()
	b.awaitDiscovery("house_neighbour", "house_main")
	d.configure(strings.Replace(b.config(), "'house'", "'barn'", 1) + doorsCalled("main"))
	b.awaitDiscovery("house_neighbour", "barn_main")
	fixture.Eventually(t, "the old states are cleared", func() bool {
		return slices.Equal(slices.Collect(maps.Keys(b.retainedAt("house/+/state"))), []string{"house/neighbour/state"})
	})
	d.configure(b.config())
	b.awaitDiscovery("house_neighbour")
}

func TestRefusedDiscoveryIsAFaultUntilItIsCleared(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	allow := func(acl string) {
		b.signal(syscall.SIGTERM)
		b.allow(acl)
		b.start(t)
	}
	d := startDaemon(t, b.config()+doorsCalled("front"))
	b.awaitDiscovery("house_front")
	d.stop()
	allow("topic house/#")
	d.configure(b.config())
	d.restart()
	d.awaitFault("mqtt discovery: the broker refuses homeassistant/")
	allow("topic #")
	b.awaitDiscovery()
	d.awaitStatus("the fault is gone", faultless)
}
