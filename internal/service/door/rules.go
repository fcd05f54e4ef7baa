package door

import (
	"slices"
	"time"

	"mien/config"
)

// Allows reports whether any of a door's rules lets a person in, at a time in the door's zone.
func Allows(door *config.Door, name string, groups []string, now time.Time) bool {
	today := now.Format(time.DateOnly)
	return slices.ContainsFunc(append([]config.Rule{{Allow: door.Allow}}, door.Rules...), func(r config.Rule) bool {
		listed := slices.Contains(r.Allow, name) || slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(r.Allow, "@"+group) })
		inHours := r.Hours == nil || slices.ContainsFunc(r.Hours, func(h config.Hours) bool { return h.Contain(now) })
		return listed && inHours && (r.From == nil || r.From.String() <= today) && (r.Until == nil || today <= r.Until.String())
	})
}
