package realtime_test

import (
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
	"mien/realtime"
)

var alice, door = api.Target{Name: "alice"}, api.Target{Camera: "alice"}

func lockOut(t *testing.T, l *realtime.Lockout, target api.Target) {
	t.Helper()
	for range 4 {
		l.Fail(target)
	}
	fixture.Equal(t, "locked after four", l.Locked(target), false)
	fixture.Equal(t, "the fifth locks", l.Fail(target), true)
}

func TestLocksGrowUpToACapAndAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := fixture.Must(realtime.NewLockout(nil, func([]byte) {}))
		for _, seconds := range []int{30, 60, 120, 240, 480, 900, 900, -30} {
			if seconds < 0 {
				seconds = -seconds
				time.Sleep(2 * time.Hour)
			}
			lockOut(t, l, alice)
			time.Sleep(time.Duration(seconds-1) * time.Second)
			fixture.Equal(t, "just before the end", []bool{l.Locked(alice), l.Locked(door)}, []bool{true, false})
			time.Sleep(time.Second)
			fixture.Equal(t, "at the end", l.Locked(alice), false)
		}
	})
}

func TestFailuresOverMoreThanAMinuteDoNotLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := fixture.Must(realtime.NewLockout(nil, func([]byte) {}))
		for range 20 {
			fixture.Equal(t, "locked", l.Fail(alice), false)
			time.Sleep(16 * time.Second)
		}
	})
}

func TestLocksSurviveARestartUntilLifted(t *testing.T) {
	var state []byte
	restart := func() *realtime.Lockout {
		return fixture.Must(realtime.NewLockout(state, func(saved []byte) { state = saved }))
	}
	lockOut(t, restart(), door)
	fixture.Equal(t, "after a restart", restart().Locks()[0].Target, door)
	restart().Lift(door)
	fixture.Equal(t, "once lifted", restart().Locked(door), false)
}

func TestFormatOneOfTheLocksOpensAndAClockInThePastLengthensNone(t *testing.T) {
	state := `{"format":1,"locks":[{"name":"alice","until":"2999-01-01T00:00:00Z","length":30000000000}]}`
	l := fixture.Must(realtime.NewLockout([]byte(state), nil))
	fixture.Near(t, "seconds left", time.Until(l.Locks()[0].Until).Seconds(), 15, 15)
	_, err := realtime.NewLockout([]byte(`{"format":2}`), nil)
	fixture.Says(t, err, "format 2")
}
