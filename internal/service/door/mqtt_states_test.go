package door

import (
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

func (r *rig) overMQTT() (state, person string) {
	s, p := topics{}.stateMessages(r.state())
	return string(s.Payload), string(p.Payload)
}

func TestLockOverMQTTEndsAHoldAndNoLockdown(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		r.give("hold front 20m")
		state, _ := r.overMQTT()
		fixture.Equal(t, "the state", state, `{"mode":"held","problems":[],"unlocked":true}`)
		r.endHold(byMQTT, "front")
		r.is("after a hold", api.DoorLocked, 0)
		for _, lockdown := range []string{"lockdown front", "lockdown all"} {
			r.give(lockdown)
			r.endHold(byMQTT, "front")
			r.is(lockdown, api.DoorLockdown, 0)
		}
	})
}

func TestAnAlarmIsAProblemOverMQTT(t *testing.T) {
	withRig(t, wired, func(t *testing.T, r *rig) {
		r.pass(time.Minute)
		r.openDoor()
		state, _ := r.overMQTT()
		fixture.Equal(t, "the state", state, `{"mode":"locked","problems":["forced"],"unlocked":false}`)
	})
}

func TestTheLastPersonLeavesMQTTAfterAnHour(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		r.admit("alice")
		r.pass(personLife - time.Minute)
		_, message := topics{}.stateMessages(r.state())
		fixture.Says(t, string(message.Payload), `"person":"alice"`)
		fixture.Equal(t, "seconds left", *message.Properties.MessageExpiry, 60)
		r.pass(time.Minute)
		_, person := r.overMQTT()
		fixture.Equal(t, "the person", person, "")
	})
}
