package door

import (
	"maps"

	"mien/api"
	"mien/config"
)

// A grant that lay in a stalled connection must not count.
const unexpiredType = "{{ value_json.event_type if as_timestamp(value_json.expires) > now().timestamp() else '' }}"

// entities is what the broker should retain of one door for Home Assistant, by topic. An empty payload clears its topic.
func (t topics) entities(door config.Door) map[string][]byte {
	id, retained := slug(t.prefix)+"_"+slug(door.Name), map[string][]byte{}
	topic := func(component, suffix string) string {
		return "homeassistant/" + component + "/" + id + suffix + "/config"
	}
	device := object{"identifiers": []string{id}, "name": door.Name, "manufacturer": "mien", "sw_version": api.Version}
	entity := func(component, suffix, name string, own object) {
		all := object{"device": device, "name": name, "unique_id": id + "_" + component + suffix, "availability_topic": t.availability()}
		maps.Copy(all, own)
		retained[topic(component, suffix)] = encoded(all)
	}
	state, command := t.of(door.Name, "state"), t.of(door.Name, "command")

	// A device trigger has no state. An event entity keeps its last grant, and replays it whenever it becomes available.
	retained[topic("event", "")] = nil
	for _, result := range []api.Result{api.Granted, api.Denied} {
		retained[topic("device_automation", "/"+string(result))] = encoded(object{
			"device": device, "automation_type": "trigger", "type": result, "subtype": "visit",
			"topic": t.of(door.Name, "event"), "value_template": unexpiredType, "payload": result,
		})
	}
	entity("sensor", "", "Prompt", object{"state_topic": t.of(door.Name, "prompt"), "value_template": "{{ value_json.text }}"})
	entity("sensor", "/person", "Last person", object{"state_topic": t.of(door.Name, "person"), "value_template": "{{ value_json.person if value else '' }}"})
	entity("binary_sensor", "/problem", "Problem", object{
		"device_class": "problem", "state_topic": state, "value_template": "{{ 'ON' if value_json.problems else 'OFF' }}", "json_attributes_topic": state,
	})
	if t.commands {
		entity("button", "", "Open", object{"command_topic": command, "payload_press": openPayload})
	}
	switch {
	case door.GPIO == nil: // mien neither knows its lock nor can hold it
	case t.commands:
		entity("lock", "", "Lock", object{
			"command_topic": command, "payload_lock": lockPayload, "payload_unlock": unlockPayload,
			"state_topic": state, "value_template": "{{ 'UNLOCKED' if value_json.unlocked else 'LOCKED' }}", "json_attributes_topic": state,
		})
	default:
		entity("binary_sensor", "/lock", "Lock", object{
			"device_class": "lock", "state_topic": state, "value_template": "{{ 'ON' if value_json.unlocked else 'OFF' }}", "json_attributes_topic": state,
		})
	}
	return retained
}
