package door

import (
	"fmt"
	"time"

	"mien/config"
)

// A ruling is what a door's rules say of a person.
type ruling struct {
	allowed bool
	// why names the rule that allows, or else what is against each rule that lists the person.
	why []string
}

// judge takes a time in the door's zone.
func judge(door *config.Door, holidays config.Holidays, name string, groups []string, now time.Time) (r ruling) {
	for i, rule := range append([]config.Rule{{Allow: door.Allow, OnHolidays: true}}, door.Rules...) {
		entry := config.EntryFor(rule.Allow, name, groups)
		if entry == "" {
			continue
		}
		lists := "the door's allow lists " + entry
		if i > 0 {
			lists = fmt.Sprintf("rule %d lists %s", i, entry)
		}
		holds, when := applies(rule, holidays, now)
		if holds {
			return ruling{true, []string{lists + when}}
		}
		r.why = append(r.why, lists+when)
	}
	if r.why == nil {
		r.why = []string{"no rule lists " + name + " or a group of theirs"}
	}
	return r
}

// applies reports whether a rule holds at a time, and ends the sentence that says so.
func applies(rule config.Rule, holidays config.Holidays, now time.Time) (holds bool, when string) {
	if rule.OnHolidays {
		holidays = nil
	}
	s := stretch{holiday: holidays.On(now)}
	if rule.Hours != nil {
		s = find(rule.Hours, holidays, now)
	}
	switch {
	case !rule.Contain(now):
		return false, ", but only" + describeDates(rule.Dates)
	case rule.Hours != nil && s.hours == nil:
		return false, fmt.Sprintf(", but only in the hours %q", rule.Hours)
	case s.holiday != "":
		return false, fmt.Sprintf(", but not on the holiday %q", s.holiday)
	case rule.Hours != nil:
		return true, fmt.Sprintf(" in the hours %q", s.hours)
	}
	return true, ""
}

func describeDates(d config.Dates) (text string) {
	if d.From != nil {
		text += " from " + d.From.String()
	}
	if d.Until != nil {
		text += " until " + d.Until.String()
	}
	return text
}
