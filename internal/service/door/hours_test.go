package door

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/fixture"
)

// holiday is for the local day that is some days from now.
func holiday(name string, days int) string {
	return fmt.Sprintf("[[holiday]]\nname = %q\ndate = %s\n", name, time.Now().AddDate(0, 0, days).Format(time.DateOnly))
}

func TestTheRelayFollowsTheHoursAndTheHolidays(t *testing.T) {
	const hours = front + "unlocked_hours = ['08:00-12:00', '12:00-18:00']\n"
	withRig(t, front, func(t *testing.T, r *rig) {
		year, month, today := time.Now().Date()
		at := func(days, hour int) time.Time { return time.Date(year, month, today+days, hour, 0, 0, 0, time.Local) }
		r.pass(time.Until(at(1, 0)))
		r.reload(hours + holiday("Rest", 1))
		r.pass(time.Until(at(1, 8)) - time.Millisecond)
		r.is("just before", api.DoorLocked, 0)
		r.pass(time.Millisecond)
		r.is("in the hours", api.DoorInHours, 1)
		fixture.Equal(t, "until, and to the doorstep", []bool{r.state().Until.Equal(at(1, 18)), r.door().StandsUnlocked()}, []bool{true, true})
		r.pass(time.Until(at(2, 9)))
		r.is("on the holiday", api.DoorLocked, 0)
		r.logged(changes, "mode unlocked_hours", "mode locked")
		r.reload(hours)
		r.pass(time.Second)
		r.is("once the holiday is struck out", api.DoorInHours, 1)
	})
}

// The changes of Berlin's clocks are those of TestRules.
func TestTheEndOfHours(t *testing.T) {
	berlin := fixture.Must(time.LoadLocation("Europe/Berlin"))
	at := func(text string) time.Time {
		return fixture.Must(time.Parse("2006-01-02 15:04-07", "2030-"+text)).In(berlin)
	}
	for _, c := range []struct{ hours, from, end string }{
		{"sat 22:00-02:30", "03-30 23:00+01", "03-31 03:00+02"},
		{"sat 22:00-06:00", "10-26 23:00+02", "10-27 06:00+01"},
		{"sat 22:00-02:30", "10-26 23:00+02", "10-27 02:30+02"},
		{"00:00-24:00", "12-20 10:00+01", "12-24 00:00+01"},
		{"22:00-02:00", "12-23 23:00+01", "12-24 02:00+01"}, // it began on the eve
		{"22:00-02:00", "12-27 01:00+01", "12-27 01:00+01"}, // it would have begun on the holiday
	} {
		parsed := fixture.Must(config.Parse("", []byte(front+"unlocked_hours = ['"+c.hours+"']\n"+christmas)))
		fixture.Equal(t, c.hours+" from "+c.from, endOf(parsed.Doors[0].UnlockedHours, parsed.Holidays, at(c.from)), at(c.end))
	}
}

const christmas = "[[holiday]]\nname = 'Christmas'\nfrom = 2030-12-24\nuntil = 2030-12-26\n"

func TestCheckSaysWhatDecides(t *testing.T) {
	const text = front + `unlocked_hours = ["tue 12:00-13:00"]
[[door.rule]]
allow = ["@staff"]
hours = ["mon-fri 08:00-18:00"]
[[door.rule]]
allow = ["guard"]
on_holidays = true
[[door.rule]]
allow = ["guest", "bob"]
from = 2030-12-20
until = 2030-12-31
` + christmas
	withRig(t, text, func(t *testing.T, r *rig) {
		people := map[string]*enroll.Entry{}
		for _, name := range []string{"alice", "bob", "guard", "guest", "dan"} {
			people[name] = &enroll.Entry{Name: name}
		}
		people["bob"].Groups, people["alice"].Expires = []string{"staff"}, fixture.Must(api.ParseExpiry("2030-12-30"))
		says := func(person, at string, reason api.Reason, why string) {
			t.Helper()
			a := fixture.Must(r.Check(api.DoorQuestion{Door: "front", Person: person, At: at}, people[person]))
			fixture.Equal(t, person+" at "+at, []any{a.Allowed, a.Reason}, []any{reason == "", reason})
			fixture.Says(t, strings.Join(a.Why, "; "), why)
		}
		says("alice", "2030-12-25 03:00", "", "the door's allow lists alice")
		says("alice", "2030-12-31 00:00", api.Expired, "expires at 2030-12-31 00:00")
		says("bob", "2030-12-17 09:00", "", `rule 1 lists @staff in the hours "mon-fri 08:00-18:00"`)
		says("bob", "2030-12-17 18:00", api.NotAllowed, `only in the hours ["mon-fri 08:00-18:00"]; rule 3 lists bob, but only from 2030-12-20 until 2030-12-31`)
		says("bob", "2030-12-24 12:30", api.NotAllowed, `"Christmas" suspends the unlocked hours "tue 12:00-13:00"; rule 1 lists @staff, but not on the holiday "Christmas"`)
		says("guard", "2030-12-25 09:00", "", "rule 2 lists guard")
		says("guest", "2030-12-26 23:59", api.NotAllowed, "not on the holiday")
		says("guest", "2030-12-27 00:00", "", "rule 3 lists guest")
		says("dan", "2030-12-17 09:00", api.NotAllowed, "no rule lists dan")
		says("eve", "2030-12-17 09:00", api.NotEnrolled, "eve is not enrolled")
		says("eve", "2030-12-17 12:30", "", "stands unlocked for everybody")
		r.give("hold front 1h")
		says("dan", "", "", "ann holds the door unlocked")
		r.give("lockdown front")
		says("alice", "2030-12-17 12:30", api.Lockdown, "ann locked the door down")

		_, err := r.Check(api.DoorQuestion{Door: "side", Person: "alice"}, nil)
		fixture.Says(t, err, `no door called "side"`)
		_, err = r.Check(api.DoorQuestion{Door: "front", Person: "alice", At: "noon"}, nil)
		fixture.Says(t, err, `"noon" is no time`)
	})
}

func TestTheDoorstepIsToldOfAHoliday(t *testing.T) {
	withRig(t, front, func(t *testing.T, r *rig) {
		const rule = front + "[[door.rule]]\nallow = ['bob']\n"
		bob := &enroll.Entry{Name: "bob"}
		r.reload(rule)
		fixture.Equal(t, "on another day", r.door().Objection(bob), "")
		r.reload(rule + holiday("Rest", 0))
		fixture.Equal(t, "on a holiday", []api.Reason{r.door().Objection(bob), r.door().Objection(nil)}, []api.Reason{api.NotAllowed, ""})
	})
}
