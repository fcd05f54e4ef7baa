package fleet

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"mien/enroll"
	"mien/internal/dev/fixture"
)

func TestAReleaseLiftsOnlyTheLockdownsThatItKnew(t *testing.T) {
	first := orders{}.withLockdown("1", "ann")
	released := first.withRelease("bob")
	for name, c := range map[string]struct {
		a, b    orders
		inForce []string
		by      string
	}{
		"one that it knew":       {first, released, nil, "bob"},
		"one given after it":     {released, released.withLockdown("2", "cy"), []string{"2"}, "cy"},
		"one given apart":        {released, orders{}.withLockdown("2", "cy"), []string{"2"}, "cy"},
		"one given again":        {released, first.withLockdown("2", "ann"), []string{"2"}, "ann"},
		"one that it never knew": {orders{}.withRelease("bob"), first, []string{"1"}, "ann"},
		"two at once":            {first, orders{}.withLockdown("2", "cy"), []string{"1", "2"}, "ann and cy"},
	} {
		for _, m := range []orders{c.a.merged(c.b), c.b.merged(c.a), c.a.merged(c.b).merged(c.a)} {
			fixture.Equal(t, name, []any{slices.Sorted(maps.Keys(m.InForce)), m.by()}, []any{c.inForce, c.by})
		}
	}
}

func TestOnlySealedOrdersCountAndALaterFormatIsIllegible(t *testing.T) {
	s := site{vault: fixture.Must(enroll.NewVault([]byte(strings.Repeat("k", enroll.KeySize))))}
	lockdown := orders{}.withLockdown("1", "ann")
	for name, c := range map[string]struct {
		value   []byte
		inForce int
		legible bool
	}{
		"sealed":            {fixture.Must(s.vault.Seal(label(ordersKey), lockdown)), 1, true},
		"deleted":           {nil, 0, true},
		"forged":            {[]byte("forged"), 0, true},
		"under another key": {fixture.Must(s.vault.Seal(label(idKey), lockdown)), 0, true},
		"of a later format": {fixture.Must(s.vault.Seal(label(ordersKey), orders{Format: ordersFormat + 1})), 0, false},
	} {
		o, legible := s.openOrders(c.value)
		fixture.Equal(t, name, []any{len(o.InForce), legible}, []any{c.inForce, c.legible})
	}
}
