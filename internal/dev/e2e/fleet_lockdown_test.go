package e2e

import (
	"bytes"
	"fmt"
	"testing"

	"mien/api"
	"mien/enroll"
	"mien/internal/dev/fixture"
)

func (s *site) wallDoor(url, name string) *daemon {
	s.t.Helper()
	return s.door(url, fmt.Sprintf("name = %q\n", name)+wallDoor(s.t, "front")+"badge_only = true\n"+webConfig())
}

func awaitMode(want api.DoorMode, doors ...*daemon) {
	for _, d := range doors {
		d.t.Helper()
		fixture.Eventually(d.t, "the door is "+string(want), func() bool { return d.doorStates()[0].Mode == want })
	}
}

func TestALockdownReachesEveryDoorOfTheFleet(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	line := s.cable(2)
	a, b := s.wallDoor(s.URL(), "hall"), s.wallDoor(line.URL(), "yard")
	b.stop()
	a.mien("door", "lockdown", "--all").exits(0)
	b.restart()
	late := s.wallDoor(s.URL(), "shed")
	fixture.Equal(t, "a door that has just caught up", late.doorStates()[0].Mode, api.DoorLockdown)
	awaitMode(api.DoorLockdown, a, b)
	b.awaits(" at hall")
	late.mien("door", "lockdown", "front").exits(0)
	b.awaitsStep()
	b.mien("door", "release", "--all").exits(0)
	awaitMode(api.DoorLocked, a, b)
	fixture.Eventually(t, "only the door's own lockdown is left", func() bool { return !late.doorStates()[0].All })
	fixture.Equal(t, "its mode", late.doorStates()[0].Mode, api.DoorLockdown)
	late.stop()

	line.Cut.Store(true)
	b.awaitFault("no connection")
	b.mien("door", "lockdown", "--all").exits(3, "has not reached the fleet")
	fixture.Equal(t, "at once", b.doorStates()[0].Mode, api.DoorLockdown)
	a.mien("door", "lockdown", "--all").exits(0)
	a.mien("door", "release", "--all").exits(0) // later by the clock, but it knows nothing of the other
	b.stop()
	b.restart()
	b.awaitFault("has not reached the fleet")
	line.Cut.Store(false)
	b.awaitsStep()
	awaitMode(api.DoorLockdown, a, b)

	line.Cut.Store(true)
	b.awaitStatus("it is cut off", func(s api.Status) bool { return !s.Fleet.Connected })
	a.mien("door", "lockdown", "--all").exits(0)
	b.mien("door", "release", "--all").exits(3, "has not reached the fleet")
	fixture.Equal(t, "at once", b.doorStates()[0].Mode, api.DoorLocked)
	line.Cut.Store(false)
	b.awaitsStep()
	awaitMode(api.DoorLockdown, a, b)
	b.mien("door", "release", "--all").exits(0)
	awaitMode(api.DoorLocked, a, b)
}

func TestTheServerCannotLiftALockdown(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	d := s.wallDoor(s.URL(), "hall")
	bucket, ctx := s.bucket(), t.Context()
	d.mien("door", "lockdown", "--all").exits(0)
	d.mien("door", "release", "--all").exits(0)
	oldRelease := fixture.Must(bucket.Get(ctx, "lockdown")).Value()
	fixture.Equal(t, "the server can read", bytes.Contains(oldRelease, []byte("hall")), false)
	d.mien("door", "lockdown", "--all").exits(0)
	for _, value := range [][]byte{oldRelease, []byte("forged"), nil} {
		revision := fixture.Must(bucket.Put(ctx, "lockdown", value))
		fixture.Eventually(t, "the door mends the entry", func() bool {
			entry, err := bucket.Get(ctx, "lockdown")
			return err == nil && entry.Revision() > revision
		})
		fixture.Equal(t, "the mode", d.doorStates()[0].Mode, api.DoorLockdown)
	}
	d.mien("door", "release", "--all").exits(0)

	later := fixture.Must(fixture.Must(enroll.NewVault(fixture.Read(s.key))).Seal("fleet lockdown", map[string]int{"format": 2}))
	revision := fixture.Must(bucket.Put(ctx, "lockdown", later))
	d.awaitFault("upgrade it")
	d.mien("door", "release", "--all").exits(3, "upgrade it")
	fixture.Equal(t, "in doubt", d.doorStates()[0].Mode, api.DoorLockdown)
	fixture.Equal(t, "the entry's revision", fixture.Must(bucket.Get(ctx, "lockdown")).Revision(), revision)
}
