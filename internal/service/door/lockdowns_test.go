package door

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

const locked, lockdown = api.DoorLocked, api.DoorLockdown

func TestALockdownOutlastsARestartAndSoDoesItsRelease(t *testing.T) {
	withRig(t, front+"unlocked_hours = ['00:00-24:00']\n"+back, func(t *testing.T, r *rig) {
		r.give("lockdown front")
		since := time.Now()
		r.pass(time.Hour)
		r.restart()
		r.modes("after a restart", lockdown, locked)
		fixture.Equal(t, "giver and time", []any{r.state().By, r.state().Since.Equal(since)}, []any{"ann", true})
		fixture.Equal(t, "the relay", r.lines[relayLine].levels, []int{1, 0})
		r.give("release front")
		r.restart()
		r.modes("released", api.DoorInHours, locked)
	})
}

func TestALockdownFollowsItsDoor(t *testing.T) {
	const cameras = "[[camera]]\nname = 'a'\nsource = '/a'\n[[camera]]\nname = 'b'\nsource = '/b'\n"
	renamed := strings.NewReplacer("front", "main").Replace
	for name, c := range map[string]struct {
		before, after string
		want          []api.DoorMode
	}{
		"renamed, by its relay":  {front + back, renamed(front) + "camera = 'b'\n" + back, []api.DoorMode{lockdown, locked}},
		"renamed, by its camera": {bare + back, renamed(bare) + back, []api.DoorMode{lockdown, locked}},
		"names swapped":          {front + back, strings.NewReplacer("front", "back", "back", "front").Replace(front + back), []api.DoorMode{lockdown, lockdown}},
		"a new neighbour":        {front, front + back, []api.DoorMode{lockdown, locked}},
		"removed":                {front + back, back, []api.DoorMode{locked}},
	} {
		for _, stopped := range []bool{false, true} {
			withRig(t, cameras+c.before, func(_ *testing.T, r *rig) {
				if r.give("lockdown front"); stopped {
					r.stop()
				}
				if r.reload(cameras + c.after); stopped {
					r.start()
				}
				r.modes(name, c.want...)
				r.restart()
				r.modes(name+", after a restart", c.want...)
				r.reload(cameras + front)
				r.modes(name+", and undone", lockdown)
			})
		}
	}
}

func TestALockdownOfAllCoversLaterDoorsAndEndsOnlyForAll(t *testing.T) {
	withRig(t, "", func(t *testing.T, r *rig) {
		r.give("lockdown all")
		r.restart()
		r.reload(front + back)
		r.give("lockdown back")
		fixture.Says(t, r.try("release front"), "only a release of all")
		r.modes("later doors", lockdown, lockdown)
		fixture.Equal(t, "marked", r.state().All, true)
		r.give("release all")
		r.modes("released", locked, locked)
	})
}

func TestTheNewestOrderForTheSiteWins(t *testing.T) {
	withRig(t, front+back, func(t *testing.T, r *rig) {
		ahead := time.Now().Add(time.Hour)
		r.give("lockdown back", "hold front 1h")
		r.logged(nil)
		for _, order := range []SiteLockdown{{false, ahead, "bob"}, {true, ahead, "cy"}, {false, ahead, "bob"}, {true, ahead, "cy"}, {false, time.Now(), "bob"}} {
			fixture.Check(r.SetSite(order))
		}
		r.is("from elsewhere", lockdown, 0)
		r.logged(changes, "command release of all doors bob", "command lockdown of all doors cy", "mode lockdown cy", "mode lockdown cy")
		fixture.Check(r.SetSite(SiteLockdown{false, ahead.Add(time.Second), "bob"}))
		r.modes("released from elsewhere", locked, lockdown)
		r.give("lockdown all")
		r.restart()
		fixture.Equal(t, "given here, behind their clock", []any{r.Site().On, r.Site().Time.After(ahead.Add(time.Second))}, []any{true, true})
	})
}

func TestADamagedFileLocksAllDoorsDown(t *testing.T) {
	for _, damage := range []string{"", "{}", `{"format":1,"doors":[{"na`, `{"format":2}`, `{"format":1,"doors":7}`, `{"format":1,"site":{"on":true}}`} {
		withRig(t, front+back, func(t *testing.T, r *rig) {
			fixture.Write(filepath.Join(r.dir, lockdownsName), damage)
			r.restart()
			fixture.Equal(t, "what the fleet would hear", r.Site(), SiteLockdown{})
			fixture.Check(r.SetSite(SiteLockdown{false, time.Now(), "bob"}))
			r.restart()
			r.modes(damage, lockdown, lockdown)
			fixture.Says(t, r.Events.Fault("lockdown"), lockdownsName, "mien door release --all")
			r.give("release all")
			r.restart()
			r.modes("released", locked, locked)
			fixture.Equal(t, "fault", r.Events.Fault("lockdown"), "")
		})
	}
}

func TestALockdownThatCannotBeSavedHoldsAndIsSavedLater(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		fixture.Check(os.Remove(r.dir))
		r.logged(nil)
		fixture.Says(t, r.try("lockdown front"), "in force, but a restart would undo it")
		r.pass(time.Minute)
		r.modes("unsaved", lockdown)
		r.logged([]api.EventKind{api.Faulted}, "fault "+r.Events.Fault("saving lockdowns"))
		fixture.Check(os.Mkdir(r.dir, 0o700))
		r.pass(time.Second)
		fixture.Equal(t, "fault", r.Events.Fault("saving lockdowns"), "")
		r.restart()
		r.modes("after a restart", lockdown)
	})
}
