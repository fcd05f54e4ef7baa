package members

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	// withClock parts a date from the time of day after it.
	withClock = regexp.MustCompile(`^(.*?)(?:,? |T)(\d\d?:\d\d(?::\d\d(?:\.0+)?)?(?: ?[AaPp][Mm])?)$`)
	// In a date like this, either number may be the day.
	eitherOrder = regexp.MustCompile(`^(\d\d?)[/-](\d\d?)[/-](\d{4})$`)

	// A cell that has lost its format counts days, as every current spreadsheet does. These are the years 1982 to 2146.
	serialForm  = regexp.MustCompile(`^[3-8]\d{4}(\.\d+)?$`)
	serialEpoch = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)

	clearDays = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2. 1. 2006",
		"2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006", "Monday, January 2, 2006",
	}
	clocks = []string{"15:04", "15:04:05", "3:04PM", "3:04:05PM"}
)

// A dateOrder is what the dates of a whole sheet show of how it writes them.
type dateOrder struct{ dayFirst, monthFirst bool }

func (o *dateOrder) learn(cell string) {
	day, _ := splitClock(cell)
	if first, second, _, fits := numbersOf(day); fits {
		o.dayFirst, o.monthFirst = o.dayFirst || first > 12, o.monthFirst || second > 12
	}
}

func splitClock(cell string) (day, clock string) {
	if parts := withClock.FindStringSubmatch(cell); parts != nil {
		return parts[1], strings.ToUpper(strings.ReplaceAll(parts[2], " ", ""))
	}
	return cell, "0:00"
}

func numbersOf(day string) (first, second int, year string, fits bool) {
	parts := eitherOrder.FindStringSubmatch(day)
	if parts == nil {
		return 0, 0, "", false
	}
	first, _ = strconv.Atoi(parts[1])
	second, _ = strconv.Atoi(parts[2])
	return first, second, parts[3], true
}

// read returns a date as the API takes it. Spreadsheets add midnight to a plain day, so that counts as the day.
func (o dateOrder) read(cell string) (string, error) {
	if moment, err := time.Parse(time.RFC3339, cell); err == nil && moment.Format(time.TimeOnly) == "00:00:00" {
		return moment.Format(time.DateOnly), nil
	} else if err == nil {
		return cell, nil
	}
	if serial, err := strconv.ParseFloat(cell, 64); err == nil && serialForm.MatchString(cell) {
		cell = serialEpoch.Add(time.Duration(serial * float64(24*time.Hour))).Round(time.Minute).Format(time.DateTime)
	}
	dayText, clockText := splitClock(cell)
	if first, second, year, fits := numbersOf(dayText); fits {
		switch {
		case first > 12, first == second, second <= 12 && o.dayFirst && !o.monthFirst:
			dayText = fmt.Sprintf("%s-%d-%d", year, second, first)
		case second > 12, o.monthFirst && !o.dayFirst:
			dayText = fmt.Sprintf("%s-%d-%d", year, first, second)
		default:
			return "", fmt.Errorf("%q may have the day or the month first; write dates as 2030-12-31", cell)
		}
	}
	day, isDay := parseAny(clearDays, dayText)
	clock, isClock := parseAny(clocks, clockText)
	if !isDay || !isClock {
		return "", fmt.Errorf("%q is no date; write dates as 2030-12-31", cell)
	}
	return strings.TrimSuffix(day.Format(time.DateOnly)+clock.Format(" 15:04"), " 00:00"), nil
}

func parseAny(layouts []string, text string) (t time.Time, parsed bool) {
	parsed = slices.ContainsFunc(layouts, func(layout string) bool {
		var err error
		t, err = time.Parse(layout, text)
		return err == nil
	})
	return t, parsed
}
