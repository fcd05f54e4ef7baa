package door

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"mien/config"
	"mien/internal/support/files"
)

const (
	lockdownsName   = "lockdowns.json"
	lockdownsFormat = 1
)

// A SiteLockdown is the last lockdown or release of all doors. Its zero value is older than any.
type SiteLockdown struct {
	On   bool      `json:"on"`
	Time time.Time `json:"time"`
	By   string    `json:"by"`
}

// supersedes lets the lockdown win, of two at one time.
func (s SiteLockdown) supersedes(old SiteLockdown) bool {
	return s.Time.After(old.Time) || s.Time.Equal(old.Time) && !s.Time.IsZero() && s.On && !old.On
}

// lockdowns are all that a restart must not forget.
type lockdowns struct {
	path    string
	unsaved bool

	Format int          `json:"format"`
	Site   SiteLockdown `json:"site"`
	// Doubt locks all doors down once the file was unreadable. It is apart from Site, which a fleet shares.
	Doubt  order  `json:"doubt,omitzero"`
	Damage string `json:"damage,omitempty"`
	// Doors are those of the config, and those that left it while they were locked down.
	Doors []doorRecord `json:"doors"`
}

// A doorRecord has what it takes to know a door under another name.
type doorRecord struct {
	Name     string `json:"name"`
	Camera   string `json:"camera"`
	Relay    string `json:"relay,omitempty"`
	Lockdown order  `json:"lockdown,omitzero"`
}

func openLockdowns(stateDir string) *lockdowns {
	path := filepath.Join(stateDir, lockdownsName)
	l := &lockdowns{path: path, Format: lockdownsFormat}
	err := files.ReadJSON(path, lockdownsFormat, l)
	if err == nil && l.Site.On && l.Site.Time.IsZero() {
		err = fmt.Errorf("%s has a lockdown without a time", path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &lockdowns{path: path, Format: lockdownsFormat, Doubt: order{By: "mien", Since: time.Now()}, Damage: err.Error()}
	}
	return l
}

func (l *lockdowns) fault() error {
	if !l.Doubt.given() {
		return nil
	}
	return fmt.Errorf("%s; every door stays locked down until: mien door release --all", l.Damage)
}

func (l *lockdowns) save() error {
	if !l.unsaved {
		return nil
	}
	if err := files.WriteJSON(l.path, l); err != nil {
		return fmt.Errorf("the last change is in force, but a restart would undo it: %w", err)
	}
	l.unsaved = false
	return nil
}

func (l *lockdowns) record(name string) *doorRecord {
	if i := slices.IndexFunc(l.Doors, func(r doorRecord) bool { return r.Name == name }); i >= 0 {
		return &l.Doors[i]
	}
	return nil
}

// ofAll returns the lockdown that covers every door, if there is one.
func (l *lockdowns) ofAll() order {
	if l.Site.On {
		return order{By: l.Site.By, Since: l.Site.Time}
	}
	return l.Doubt
}

// of takes a door of the config, as does set.
func (l *lockdowns) of(name string) order { return cmp.Or(l.ofAll(), l.record(name).Lockdown) }

func (l *lockdowns) set(name string, o order) { l.record(name).Lockdown, l.unsaved = o, true }

// setAll gives an order that is newer than the last, even if that came from a clock which is ahead.
func (l *lockdowns) setAll(on bool, by string) {
	now := time.Now().Round(0)
	if !now.After(l.Site.Time) {
		now = l.Site.Time.Add(time.Millisecond)
	}
	l.Site, l.unsaved = SiteLockdown{on, now, by}, true
	if !on {
		l.Doubt, l.Damage = order{}, ""
		for i := range l.Doors {
			l.Doors[i].Lockdown = order{}
		}
	}
}

// follow passes each lockdown on to the door with its name, to the one with its relay,
// and, if the name has gone, to each new door at its camera.
func (l *lockdowns) follow(c *config.Config) {
	var next []doorRecord
	for _, door := range c.Doors {
		r := doorRecord{Name: door.Name, Camera: door.Camera}
		if door.GPIO != nil {
			r.Relay = door.GPIO.Place()
		}
		next = append(next, r)
	}
	for _, old := range l.Doors {
		if !old.Lockdown.given() {
			continue
		}
		passedOn := false
		for i, r := range next[:len(c.Doors)] {
			renamed := c.Door(old.Name) == nil && l.record(r.Name) == nil && r.Camera == old.Camera
			if r.Name == old.Name || r.Relay != "" && r.Relay == old.Relay || renamed {
				next[i].Lockdown, passedOn = old.Lockdown, true
			}
		}
		if !passedOn {
			next = append(next, old)
		}
	}
	matters := slices.ContainsFunc(next, func(r doorRecord) bool { return r.Lockdown.given() })
	l.Doors, l.unsaved = next, l.unsaved || matters && !slices.Equal(next, l.Doors)
}
