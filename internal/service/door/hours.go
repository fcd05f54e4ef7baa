package door

import (
	"time"

	"mien/config"
)

// horizon is how far ahead the end of some hours is looked for.
const horizon = 8 * 24 * time.Hour

// A stretch is the entry of a list of hours that contains a time.
type stretch struct {
	hours   *config.Hours // nil if none does
	holiday string        // that of the day on which it began
}

func (s stretch) inForce() bool { return s.hours != nil && s.holiday == "" }

// find prefers a stretch that no holiday suspends.
func find(list []config.Hours, holidays config.Holidays, t time.Time) (found stretch) {
	for i := range list {
		if day, contain := list[i].Began(t); contain {
			if found = (stretch{&list[i], holidays.On(day)}); found.inForce() {
				break
			}
		}
	}
	return found
}

// endOf returns the first minute in which no stretch is in force, or zero if none is in sight.
// Going minute by minute is right across midnights, holidays and changes of the clocks.
func endOf(list []config.Hours, holidays config.Holidays, minute time.Time) time.Time {
	for t := minute; t.Sub(minute) < horizon; t = t.Add(time.Minute) {
		if !find(list, holidays, t).inForce() {
			return t
		}
	}
	return time.Time{}
}
