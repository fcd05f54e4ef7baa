package fleet

import (
	"maps"
	"slices"
	"strings"
)

const (
	ordersKey    = "lockdown"
	ordersFormat = 1
)

// orders are the lockdowns of the whole fleet, and their releases. A release names the lockdowns
// that were known where it was given, so no clock decides, and it lifts none that came later.
//
// Release e8efaf9 reads every entry as a person, and skips one without a name: no field may be called Name, Revoked or Record.
type orders struct {
	Format int `json:"format"`
	// InForce says who gave each lockdown. It and Released go by the lockdown's random id.
	InForce  map[string]string `json:"in_force"`
	Released map[string]bool   `json:"released"`
	// ReleasedBy is for the log of the doors that hear of the last release.
	ReleasedBy string `json:"released_by,omitempty"`
}

// by says who has brought about what is in force now.
func (o orders) by() string {
	if len(o.InForce) == 0 {
		return o.ReleasedBy
	}
	return strings.Join(slices.Compact(slices.Sorted(maps.Values(o.InForce))), " and ")
}

func (o orders) same(other orders) bool {
	return maps.Equal(o.InForce, other.InForce) && maps.Equal(o.Released, other.Released)
}

// merged loses no release, and no lockdown but those that are released.
func (o orders) merged(other orders) orders {
	m := orders{ordersFormat, map[string]string{}, map[string]bool{}, o.ReleasedBy}
	for _, side := range []orders{o, other} {
		maps.Copy(m.InForce, side.InForce)
		maps.Copy(m.Released, side.Released)
	}
	maps.DeleteFunc(m.InForce, func(id, _ string) bool { return m.Released[id] })
	if len(m.Released) > len(o.Released) {
		m.ReleasedBy = other.ReleasedBy
	}
	return m
}

func (o orders) withLockdown(id, by string) orders {
	return o.merged(orders{InForce: map[string]string{id: by}})
}

func (o orders) withRelease(by string) orders {
	release := orders{Released: map[string]bool{}, ReleasedBy: by}
	for id := range o.InForce {
		release.Released[id] = true
	}
	return o.merged(release)
}

// openOrders takes a value that the server has deleted or forged as no orders at all.
func (s site) openOrders(value []byte) (o orders, legible bool) {
	if s.vault.Forged(label(ordersKey), value) {
		return orders{}, true
	}
	if err := s.vault.Open(label(ordersKey), value, &o); err != nil || o.Format != ordersFormat {
		return orders{}, false
	}
	return o, true
}
