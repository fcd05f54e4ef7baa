package config

import (
	"cmp"
	"fmt"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// Dates are the first and the last day of something. Either may be nil, for no limit.
type Dates struct {
	From  *toml.LocalDate `toml:"from"`
	Until *toml.LocalDate `toml:"until"`
}

// Contain goes by the calendar of the time's own zone.
func (d Dates) Contain(t time.Time) bool {
	day := t.Format(time.DateOnly)
	return (d.From == nil || d.From.String() <= day) && (d.Until == nil || day <= d.Until.String())
}

// A Holiday is one Date, or a range of them.
type Holiday struct {
	Name string          `toml:"name"`
	Date *toml.LocalDate `toml:"date"`
	Dates
}

// Holidays suspend rules and unlocked hours. Several may have one name.
type Holidays []Holiday

// On returns the name of a day's holiday, or "".
func (all Holidays) On(day time.Time) string {
	for _, h := range all {
		if (Dates{cmp.Or(h.Date, h.From), cmp.Or(h.Date, h.Until)}).Contain(day) {
			return h.Name
		}
	}
	return ""
}

func (check *checker) dates(key string, d Dates) {
	check.require(d.From == nil || d.Until == nil || d.From.String() <= d.Until.String(), key+"until", "it is before from")
}

func (check *checker) holidays(all Holidays) {
	for i, h := range all {
		key := fmt.Sprintf("holiday[%d].", i+1)
		check.require(h.Name != "", key+"name", "a holiday needs a name")
		oneDay, aRange := h.Date != nil && h.Dates == Dates{}, h.Date == nil && h.From != nil && h.Until != nil
		check.require(oneDay || aRange, key+"date", "a holiday needs either a date, or both from and until")
		check.dates(key, h.Dates)
	}
}
