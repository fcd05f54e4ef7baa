package door

import (
	"slices"
	"time"

	"mien/api"
	"mien/config"
)

const (
	// For latchTime after it has locked or shut, a door may still swing open without force.
	latchTime = 2 * time.Second
	// Without a relay mien does not know how long an opening lasts, and takes it for remoteTime.
	remoteTime = 15 * time.Second
)

// A contact knows whether its door is open, and raises the alarms. While its line fails, they stay as they are.
type contact struct {
	input
	publish func(api.Event)
	limits  *config.Contact // nil if the door has no contact

	excusedUntil time.Time   // the door may open before then, though the relay is off
	openSince    time.Time   // zero while the door is shut, or may stay open
	alarms       []api.Alarm // replaced, never changed, since states share it
}

func (c *contact) configure(settings *config.Contact) {
	if c.limits = settings; settings != nil {
		c.rewire(&settings.Pin)
	} else {
		c.rewire(nil)
	}
}

func (c *contact) open() bool { return c.known && !c.active }

func (c *contact) excuse(until time.Time) { c.excusedUntil = until }

// look reports whether the door has just opened, and raises the alarm if it had no right to.
func (c *contact) look(now time.Time, unlocked bool) (opened bool) {
	if !c.sample(now) {
		return false
	}
	if c.open() {
		c.set(api.Forced, !unlocked && !now.Before(c.excusedUntil) && !c.limits.IgnoreForced)
		c.excuse(time.Time{})
	} else if !slices.Contains(c.alarms, api.Forced) && now.Add(latchTime).After(c.excusedUntil) {
		c.excuse(now.Add(latchTime))
	}
	return c.open()
}

// watch times a door that stays open, and clears the alarms of one that has shut.
func (c *contact) watch(now time.Time, mayStayOpen bool) {
	if c.limits != nil && !c.known {
		return
	}
	if !c.open() {
		c.set(api.Forced, false)
	}
	if !c.open() || mayStayOpen {
		c.openSince = time.Time{}
	} else if c.openSince.IsZero() {
		c.openSince = now
	}
	c.set(api.HeldOpen, !c.openSince.IsZero() && now.Sub(c.openSince) >= c.limits.HeldOpenAfter.Duration)
}

func (c *contact) set(alarm api.Alarm, raised bool) {
	switch i := slices.Index(c.alarms, alarm); {
	case raised && i < 0:
		c.alarms = slices.Concat(c.alarms, []api.Alarm{alarm})
		c.publish(api.Event{Kind: api.Alarmed, Alarm: alarm})
	case !raised && i >= 0:
		c.alarms = slices.Concat(c.alarms[:i], c.alarms[i+1:])
		c.publish(api.Event{Kind: api.Cleared, Alarm: alarm})
	}
}
