package api

import (
	"fmt"
	"strings"
	"time"
)

const dateAndTime = "2006-01-02 15:04"

// ParseExpiry takes "never", the last day in local time, or a moment.
func ParseExpiry(text string) (time.Time, error) { return parseMoment(text, "expiry", "never", 1) }

// ParseStart takes "now", the first day in local time, or a moment.
func ParseStart(text string) (time.Time, error) { return parseMoment(text, "start", "now", 0) }

// parseMoment takes a date for the midnight that is so many days after its start.
func parseMoment(text, what, none string, days int) (time.Time, error) {
	if text == none {
		return time.Time{}, nil
	}
	moment, err := time.Parse(time.RFC3339, text)
	if day, notADay := time.Parse(time.DateOnly, text); notADay == nil {
		moment, err = whenClocksReach(day.AddDate(0, 0, days)), nil
	} else if reading, notATime := time.Parse(dateAndTime, text); notATime == nil {
		moment, err = whenClocksReach(reading), nil
	}
	if err != nil || moment.Unix() <= 0 || moment.UTC().Year() >= 9999 {
		return time.Time{}, fmt.Errorf(`%q is no %s: write 2030-12-31, "2030-12-31 18:00" or %s`, text, what, none)
	}
	return moment, nil
}

// whenClocksReach returns when local clocks show a reading, or jump past it as summer time begins.
func whenClocksReach(reading time.Time) time.Time {
	moment := time.Date(reading.Year(), reading.Month(), reading.Day(), reading.Hour(), reading.Minute(), 0, 0, time.Local)
	start, end := moment.ZoneBounds()
	switch strings.Compare(moment.Format(dateAndTime), reading.Format(dateAndTime)) {
	case -1:
		return end
	case 1:
		return start
	}
	return moment
}

// Date writes a moment for people.
func Date(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format(dateAndTime)
}

// Expiry undoes ParseExpiry, and so writes the end of a day as that day.
func Expiry(t time.Time) string { return dayOrMoment(t, t.Add(-time.Second), ParseExpiry) }

// Start undoes ParseStart, for a time that is not zero.
func Start(t time.Time) string { return dayOrMoment(t, t, ParseStart) }

func dayOrMoment(t, withinDay time.Time, parse func(string) (time.Time, error)) string {
	day := withinDay.Local().Format(time.DateOnly)
	if meant, err := parse(day); err == nil && meant.Equal(t) {
		return day
	}
	return Date(t)
}
