package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Hours are a stretch of some weekdays, written as "mon-fri 08:00-18:00" or
// "sat,sun 22:00-02:00". One that passes midnight belongs to the day it starts on.
type Hours struct {
	text       string
	days       [7]bool // none, if the text is wrong
	start, end int     // in minutes
}

var (
	hoursForm = regexp.MustCompile(`^(?:([a-z, -]+?) +)?(\d\d?):([0-5]\d) ?- ?(\d\d?):([0-5]\d)$`)
	weekdays  = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
)

const minutesADay = 24 * 60

// UnmarshalText parses hours. As with a Duration, the checker reports wrong ones.
func (h *Hours) UnmarshalText(text []byte) error {
	*h = parseHours(string(text))
	h.text = string(text)
	return nil
}

// parseHours takes hours without days as every day's.
func parseHours(text string) Hours {
	parts := hoursForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return Hours{}
	}
	number := func(i int) int { n, _ := strconv.Atoi(parts[i]); return n }
	h := Hours{start: 60*number(2) + number(3), end: 60*number(4) + number(5)}
	if h.start >= minutesADay || h.end > minutesADay || h.start == h.end {
		return Hours{}
	}
	if parts[1] == "" {
		parts[1] = "sun-sat"
	}
	for span := range strings.SplitSeq(strings.ReplaceAll(parts[1], " ", ""), ",") {
		ends := strings.Split(span, "-")
		first, last := slices.Index(weekdays, ends[0]), slices.Index(weekdays, ends[len(ends)-1])
		if first < 0 || last < 0 || len(ends) > 2 {
			return Hours{}
		}
		for h.days[last] = true; first != last; first = (first + 1) % 7 {
			h.days[first] = true
		}
	}
	return h
}

func (h Hours) String() string { return h.text }

// Began reports whether the hours contain a time, and returns noon of the day on which that stretch began.
// It goes by the wall clock, so that a change of the clocks moves no boundary.
func (h Hours) Began(t time.Time) (day time.Time, contain bool) {
	minute, date := 60*t.Hour()+t.Minute(), t.Day()
	contain = minute >= h.start && (minute < h.end || h.end < h.start)
	if h.end < h.start && minute < h.end {
		contain, date = true, date-1
	}
	day = time.Date(t.Year(), t.Month(), date, 12, 0, 0, 0, t.Location())
	return day, contain && h.days[day.Weekday()]
}

func (check *checker) hours(key string, all []Hours) {
	for _, h := range all {
		check.require(h.days != [7]bool{}, key, `%q is not hours such as "mon-fri 08:00-18:00"`, h.text)
	}
}
