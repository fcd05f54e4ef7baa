package door

import (
	"strings"
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestTheButtonGivesOnePulseForEachPress(t *testing.T) {
	withRig(t, wired, func(_ *testing.T, r *rig) {
		for bounce := range 10 {
			fixture.Check(r.lines[buttonLine].SetValue(1 - bounce%2))
			r.pass(debounce - time.Millisecond)
		}
		r.is("after spikes", api.DoorLocked, 0)
		r.set(buttonLine, 1)
		r.is("pressed", api.DoorPulsing, 1)
		r.pass(time.Minute)
		r.restart()
		r.pass(time.Minute)
		r.is("stuck", api.DoorLocked, 0)
		r.logged(changes, "exit", "mode pulsing the exit button", "mode locked")
	})
}

func TestPeopleCanLeaveInALockdown(t *testing.T) {
	withRig(t, wired, func(t *testing.T, r *rig) {
		r.give("lockdown all")
		r.press()
		r.is("pressed", api.DoorLockdown, 1)
		fixture.Equal(t, "to the doorstep", []any{r.door().Objection(nil), r.door().StandsUnlocked()}, []any{api.Lockdown, false})
		r.openDoor()
		r.is("opened", api.DoorLockdown, 0)
		r.logged(alarms)
	})
}

func TestTheOpeningDoorEndsAPulseButNoHold(t *testing.T) {
	withRig(t, wired, func(_ *testing.T, r *rig) {
		r.admit("alice")
		r.openDoor()
		r.is("opened", api.DoorLocked, 0)
		r.shutDoor()
		r.openDoor() // it has bounced
		r.shutDoor()
		r.give("hold front 1h")
		r.pass(time.Minute)
		r.openDoor()
		r.pass(30 * time.Minute)
		r.is("open in a hold", api.DoorHeld, 1)
		r.give("release front")
		r.pass(29 * time.Second)
		r.logged(alarms)
		r.pass(2 * time.Second)
		r.shutDoor()
		r.logged(alarms, "alarm held_open", "cleared held_open")
	})
}

func TestForced(t *testing.T) {
	withRig(t, wired, func(t *testing.T, r *rig) {
		r.admit("alice")
		r.pass(3*time.Second + latchTime/2)
		r.openDoor() // pulled at the last moment
		r.shutDoor()
		r.logged(alarms)
		r.pass(latchTime)
		r.openDoor()
		r.pass(time.Minute)
		r.reload(wired + back)
		r.press()
		fixture.Equal(t, "state", []any{*r.state().Open, r.state().Alarms}, []any{true, []api.Alarm{api.Forced, api.HeldOpen}})
		r.shutDoor()
		r.logged(alarms, "alarm forced", "alarm held_open", "cleared forced", "cleared held_open")

		r.reload(strings.Replace(wired, "line = 3", "line = 3, ignore_forced = true", 1))
		r.pass(time.Minute)
		r.openDoor()
		r.logged(alarms)
	})
}

func TestWithoutARelayAnOpeningExcusesTheDoorOnce(t *testing.T) {
	withRig(t, bare+"contact = { chip = 'c', line = 3 }", func(_ *testing.T, r *rig) {
		r.admit("alice")
		r.pass(5 * time.Second)
		r.openDoor()
		r.shutDoor()
		r.logged(alarms)
		r.pass(latchTime)
		r.openDoor()
		r.logged(alarms, "alarm forced")
	})
}

func TestAFailedInputIsAFaultAndKeepsItsAlarm(t *testing.T) {
	withRig(t, wired, func(t *testing.T, r *rig) {
		r.openDoor()
		breakInputs := func(broken bool) {
			r.lines[buttonLine].setBroken(broken)
			r.lines[contactLine].setBroken(broken)
			r.pass(time.Second)
		}
		breakInputs(true)
		s := r.state()
		fixture.Equal(t, "state", []any{s.Open == nil, s.Alarms}, []any{true, []api.Alarm{api.Forced}})
		fixture.Says(t, s.Faults, "exit button: line 2 of /dev/c: broken", "contact: line 3 of /dev/c: broken")
		breakInputs(false)
		r.shutDoor()
		r.press()
		r.is("mended", api.DoorPulsing, 1)
		fixture.Equal(t, "faults", r.state().Faults, nil)
		r.logged(alarms, "alarm forced", "cleared forced")
	})
}
