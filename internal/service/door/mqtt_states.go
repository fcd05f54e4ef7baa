package door

import (
	"cmp"
	"context"
	"time"

	"github.com/eclipse/paho.golang/paho"

	"mien/api"
)

// personLife is how long after an opening the broker keeps the last person's name.
const personLife = time.Hour

// stateTopics are those that stateMessages fill.
func (t topics) stateTopics() (all []string) {
	for _, door := range t.doors {
		all = append(all, t.of(door.Name, "state"), t.of(door.Name, "person"))
	}
	return all
}

// stateMessages are retained. The name has a topic of its own, so that it can expire while the state stays.
func (t topics) stateMessages(s api.DoorState) (state, person *paho.Publish) {
	problems := []string{}
	for _, alarm := range s.Alarms {
		problems = append(problems, string(alarm))
	}
	payload := object{"mode": s.Mode, "problems": append(problems, s.Faults...)}
	if s.HasRelay {
		payload["unlocked"] = s.Unlocked
	}
	state = &paho.Publish{Topic: t.of(s.Name, "state"), Payload: encoded(payload)}
	person = &paho.Publish{Topic: t.of(s.Name, "person")}
	if expires := s.LastOpening.Add(personLife); s.LastPerson != "" && time.Now().Before(expires) {
		person = expiring(person.Topic, object{"person": s.LastPerson, "time": s.LastOpening}, expires)
	}
	return state, person
}

// sendStates publishes what has changed since it last did on this link. It goes on after a refusal, and returns the first.
func (b *broker) sendStates(ctx context.Context, l *link) (fault error) {
	for _, s := range b.served.States() {
		if !b.has(s.Name) { // the config is newer than this broker
			continue
		}
		state, person := b.stateMessages(s)
		for _, message := range []*paho.Publish{state, person} {
			if was, sent := l.states[message.Topic]; sent && was == string(message.Payload) {
				continue
			}
			message.QoS, message.Retain = 1, true
			delete(l.states, message.Topic) // one that is not acknowledged may still have arrived
			switch err := l.publish(ctx, message); {
			case err == nil:
				l.states[message.Topic] = string(message.Payload)
			case isRefusal(err):
				fault = cmp.Or(fault, err)
			default:
				return err
			}
		}
	}
	return fault
}
