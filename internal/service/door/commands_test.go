package door

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/dev/fixture"
)

func TestOpenPulsesOnceAndIsLoggedWithItsGiver(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		r.admit("bob")
		r.pass(time.Minute)
		r.logged(changes, "mode pulsing bob", "opened", "mode locked")
		r.give("open front")
		s := r.state()
		fixture.Equal(t, "last person and opening", []any{s.LastPerson, time.Since(s.LastOpening)}, []any{"bob", time.Duration(0)})
		fixture.Equal(t, "stands unlocked", r.door().StandsUnlocked(), false)
		r.pass(3*time.Second - time.Millisecond)
		r.is("just before the end", api.DoorPulsing, 1)
		r.pass(time.Millisecond)
		r.is("at the end", api.DoorLocked, 0)
		r.logged(changes, "command open ann", "mode pulsing ann", "opened ann", "mode locked")
	})
}

func TestAHoldSurvivesAReloadAndAPulseAndEndsByItself(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		r.give("hold front 20m")
		fixture.Equal(t, "giver and length", []any{r.state().By, time.Until(r.state().Until)}, []any{"ann", 20 * time.Minute})
		r.reload(wired + back)
		r.admit("alice")
		r.pass(20*time.Minute - time.Millisecond)
		r.is("just before the end", api.DoorHeld, 1)
		fixture.Equal(t, "stands unlocked", r.door().StandsUnlocked(), true)
		r.pass(time.Millisecond)
		r.is("at the end", api.DoorLocked, 0)
		fixture.Equal(t, "the relay", r.lines[relayLine].levels, []int{1, 0})
		r.logged(changes, "command hold for 20m ann", "mode held ann", "opened", "mode locked")
	})
}

func TestWhatEndsAHoldEarly(t *testing.T) {
	for name, end := range map[string]func(*rig){
		"release":       func(r *rig) { r.give("release front") },
		"release all":   func(r *rig) { r.give("release all") },
		"a lockdown":    func(r *rig) { r.give("lockdown front", "release front") },
		"a restart":     (*rig).restart,
		"another relay": func(r *rig) { r.reload(strings.Replace(front, "line = 1", "line = 5", 1)) },
		"another name":  func(r *rig) { r.reload(strings.Replace(front, "front", "main", 1)) },
	} {
		withRig(t, front, func(_ *testing.T, r *rig) {
			r.give("hold front 1h")
			end(r)
			r.is(name, api.DoorLocked, 0)
		})
	}
}

func TestDoorsCanSwapTheirLines(t *testing.T) {
	withRig(t, front+back, func(t *testing.T, r *rig) {
		r.reload(strings.NewReplacer("line = 1", "line = 4", "line = 4", "line = 1").Replace(front + back))
		r.give("open back")
		fixture.Equal(t, "the lines", [][]int{r.lines[1].levels, r.lines[4].levels}, [][]int{{1}, nil})
	})
}

func TestWrongCommandsSayWhy(t *testing.T) {
	withRig(t, bare, func(t *testing.T, r *rig) {
		for command, why := range map[string]string{
			"shut front": `"shut" is none of`, "open all": "one door", "hold all 1m": "one door", "open side": `no door called "side"`,
			"lockdown": "either the name of a door or all", "open front 1m": "only a hold", "hold front": "needs a length", "hold front 20": "needs a length",
			"hold front -1m": "from 1s to 12h", "hold front 12h1s": "from 1s to 12h", "hold front 1m": "has no relay",
		} {
			fixture.Says(t, r.try(command), why)
		}
		r.modes("afterwards", api.DoorLocked)
	})
}

func TestADoorWithoutARelayIsNeverCalledUnlocked(t *testing.T) {
	withRig(t, bare, func(_ *testing.T, r *rig) {
		r.give("open front")
		r.is("after an opening", api.DoorLocked, 0)
		r.logged(changes, "command open ann", "opened ann")
	})
}

func TestAFailedRelayIsNeverCalledUnlocked(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		relay := &r.lines[relayLine]
		relay.setBroken(true)
		fixture.Says(t, r.try("open front"), "relay failed: line 1 of /dev/c: broken")
		fixture.Says(t, r.try("hold front 1h"), "the relay has failed")
		fixture.Equal(t, "faults", r.state().Faults, []string{"door front, relay: line 1 of /dev/c: broken"})
		relay.setBroken(false)
		r.pass(time.Second)
		fixture.Equal(t, "what failed is not made up for", relay.levels, nil)
		fixture.Equal(t, "faults once it is mended", r.state().Faults, nil)

		r.give("hold front 1h")
		relay.setBroken(true)
		r.pass(time.Second)
		fixture.Equal(t, "in a hold", []any{r.state().Mode, r.state().Unlocked, r.door().StandsUnlocked()}, []any{api.DoorLocked, false, false})
		relay.setBroken(false)
		r.pass(time.Second)
		r.is("mended in a hold", api.DoorHeld, 1)
	})
}

func TestALockdownWinsOverEverything(t *testing.T) {
	for _, before := range []string{"open front", "hold front 1h"} {
		withRig(t, front+"unlocked_hours = ['00:00-24:00']\n"+back, func(t *testing.T, r *rig) {
			r.give(before, "lockdown front")
			r.is("after "+before, api.DoorLockdown, 0)
			r.modes("the doors", api.DoorLockdown, api.DoorLocked)
			d := r.door()
			fixture.Equal(t, "to the doorstep", []any{d.Objection(nil), d.Objection(&enroll.Entry{Name: "alice"}), d.StandsUnlocked()}, []any{api.Lockdown, api.Lockdown, false})
			r.logged(nil)
			fixture.Says(t, r.try("open front"), "the door is locked down")
			fixture.Says(t, r.try("hold front 1m"), "the door is locked down")
			fixture.Says(t, r.admit("alice").Text, "was granted, but the door is locked down")
			r.pass(2 * time.Hour)
			fixture.Equal(t, "the relay", r.lines[relayLine].levels, []int{1, 0})
			r.give("release front")
			r.logged(changes, "command open, refused: the door is locked down ann", "command hold for 1m, refused: the door is locked down ann",
				"command release ann", "mode unlocked_hours ann")
			fixture.Equal(t, "objection after it", d.Objection(&enroll.Entry{Name: "alice"}), "")
		})
	}
}

func TestALockdownWithdrawsAnOpeningThatIsUnderWay(t *testing.T) {
	withRig(t, bare, func(t *testing.T, r *rig) {
		slow := output{"webhook", unanswered(func(ctx context.Context, _ api.Event) error { <-ctx.Done(); return context.Cause(ctx) })}
		quick := output{"mqtt", unanswered(func(context.Context, api.Event) error { return nil })}
		interrupted := func(outputs ...output) api.Event {
			r.give("release front")
			done := make(chan api.Event, 1)
			r.door().outputs = outputs
			r.door().Open("alice", "", func(e api.Event) { done <- e })
			synctest.Wait()
			r.give("lockdown front")
			return <-done
		}
		e := interrupted(slow)
		fixture.Equal(t, "undelivered", []any{e.Kind, e.Outputs[0].Fault}, []any{api.Faulted, errLockdown.Error()})
		e = interrupted(slow, quick)
		fixture.Equal(t, "delivered, and still valid", []any{e.Kind, e.Expires.After(time.Now())}, []any{api.Opened, false})

		r.door().outputs = nil
		fixture.Equal(t, "without outputs", r.admit("alice").Kind, api.Faulted)
	})
}

func TestChangedTellsOfAChangeAndOfNothingElse(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		fires := func(work func()) bool {
			changed := r.Changed()
			work()
			select {
			case <-changed:
				return true
			default:
				return false
			}
		}
		wait := func() { r.pass(time.Hour) }
		got := []bool{fires(wait), fires(func() { r.give("hold front 1m") }), fires(wait), fires(func() { r.give("release all") })}
		fixture.Equal(t, "for nothing, a hold, its end, and the site", got, []bool{false, true, true, true})
	})
}
