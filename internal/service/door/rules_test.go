package door

import (
	"testing"
	"time"
	_ "time/tzdata"

	"mien/config"
	"mien/internal/dev/fixture"
)

const rules = `
[[door]]
name = "front"
allow = ["alice", "@staff", "Rene\u0301"]
[[door.rule]]
allow = ["@night"]
hours = ["fri-sat 22:00-02:30"]
[[door.rule]]
allow = ["baker"]
hours = ["02:15-02:45", "Mon, wed 8:00-24:00"]
[[door.rule]]
allow = ["guest"]
from = 2030-03-30
until = "2030-03-31"
[[door]]
name = "back"
`

// Berlin's clocks skip 02:00 to 03:00 on Sunday 31 March 2030, and repeat that hour on Sunday 27 October.
func TestRules(t *testing.T) {
	c, berlin := fixture.Must(config.Parse("", []byte(rules))), fixture.Must(time.LoadLocation("Europe/Berlin"))
	for _, visit := range []struct {
		name, group, at string
		want            bool
	}{
		{"alice", "", "01-01 03:00+01", true}, {"bob", "staff", "01-01 03:00+01", true}, {"René", "", "01-01 03:00+01", true},
		{"bob", "", "01-01 12:00+01", false}, {"staff", "", "01-01 12:00+01", false}, {"bob", "alice", "01-01 12:00+01", false},
		{"bob", "night", "03-29 01:00+01", false}, {"bob", "night", "03-29 21:59+01", false}, {"bob", "night", "03-29 22:00+01", true},
		{"bob", "night", "03-30 02:29+01", true}, {"bob", "night", "03-30 02:30+01", false},
		{"bob", "night", "03-31 01:59+01", true}, {"bob", "night", "03-31 03:00+02", false}, {"bob", "night", "03-31 23:00+02", false},
		{"bob", "night", "10-27 02:29+02", true}, {"bob", "night", "10-27 02:31+02", false}, {"bob", "night", "10-27 02:29+01", true},
		{"baker", "", "03-30 02:20+01", true}, {"baker", "", "03-31 03:20+02", false},
		{"baker", "", "04-01 23:59+02", true}, {"baker", "", "04-02 00:00+02", false}, {"baker", "", "04-01 07:59+02", false},
		{"guest", "", "03-29 23:59+01", false}, {"guest", "", "03-30 00:00+01", true},
		{"guest", "", "03-31 23:59+02", true}, {"guest", "", "04-01 00:00+02", false},
	} {
		now := fixture.Must(time.Parse("2006-01-02 15:04-07", "2030-"+visit.at)).In(berlin)
		got := []bool{judge(c.Door("front"), nil, visit.name, []string{visit.group}, now).allowed, judge(c.Door("back"), nil, visit.name, []string{visit.group}, now).allowed}
		fixture.Equal(t, visit.name+" of "+visit.group+" on "+visit.at, got, []bool{visit.want, false})
	}
}
