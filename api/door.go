package api

import (
	"errors"
	"fmt"
	"time"
)

// MaxHold is the longest that one command holds a door unlocked.
const MaxHold = 12 * time.Hour

// A DoorMode says what governs a door's lock.
type DoorMode string

// The modes. A door is in one of the middle three only while its relay is known to be on.
const (
	DoorLocked   DoorMode = "locked"
	DoorPulsing  DoorMode = "pulsing"
	DoorHeld     DoorMode = "held"
	DoorInHours  DoorMode = "unlocked_hours"
	DoorLockdown DoorMode = "lockdown"
)

// An Alarm is raised by a door's contact.
type Alarm string

// The alarms.
const (
	HeldOpen Alarm = "held_open"
	Forced   Alarm = "forced"
)

// A DoorState is what administrators know of a door. It names people.
type DoorState struct {
	Name string   `json:"name"`
	Mode DoorMode `json:"mode"`
	// Unlocked is true while the relay is on. In a lockdown only the exit button does that.
	Unlocked bool `json:"unlocked"`
	// HasRelay is false for a door that can only be sent openings: it cannot be held, and mien does not know its lock.
	HasRelay bool `json:"has_relay"`
	// Outputs names those that an opening goes to, and Allows everybody whom a rule lists, groups after an @.
	Outputs []string `json:"outputs,omitempty"`
	Allows  []string `json:"allows,omitempty"`
	// By is who set the mode. Until is zero for a mode with no end in sight.
	By    string    `json:"by,omitempty"`
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
	// All marks a lockdown that only a release of all doors ends.
	All bool `json:"all,omitempty"`
	// Open is nil unless a contact says whether the door is open.
	Open *bool `json:"open,omitempty"`
	// LastPerson is who was last let in. LastOpening counts the command open too.
	LastPerson  string    `json:"last_person,omitempty"`
	LastOpening time.Time `json:"last_opening,omitzero"`
	Alarms      []Alarm   `json:"alarms,omitempty"`
	// Faults say what is wrong with the door's outputs, inputs and camera.
	Faults []string `json:"faults,omitempty"`
}

// A DoorAction is what a command does.
type DoorAction string

// The actions.
const (
	OpenDoor     DoorAction = "open"
	HoldDoor     DoorAction = "hold"
	LockDownDoor DoorAction = "lockdown"
	ReleaseDoor  DoorAction = "release" // ends a lockdown or a hold
)

// A DoorCommand is for one door. A lockdown and a release may be for All instead.
type DoorCommand struct {
	Action DoorAction `json:"action"`
	Door   string     `json:"door,omitempty"`
	All    bool       `json:"all,omitempty"`
	// For is the length of a hold, such as "20m".
	For string `json:"for,omitempty"`
}

// String says what the command does, without its door.
func (c DoorCommand) String() string {
	switch {
	case c.All:
		return string(c.Action) + " of all doors"
	case c.For != "":
		return string(c.Action) + " for " + c.For
	}
	return string(c.Action)
}

// Check returns the length of a hold, or what is wrong with the command.
func (c DoorCommand) Check() (hold time.Duration, err error) {
	forOne := c.Action == OpenDoor || c.Action == HoldDoor
	hold, notDuration := time.ParseDuration(c.For)
	switch {
	case !forOne && c.Action != LockDownDoor && c.Action != ReleaseDoor:
		err = fmt.Errorf("the action %q is none of open, hold, lockdown and release", c.Action)
	case forOne && (c.All || c.Door == ""):
		err = fmt.Errorf("%s takes the name of one door", c.Action)
	case c.All == (c.Door != ""):
		err = fmt.Errorf("%s takes either the name of a door or all", c.Action)
	case c.Action != HoldDoor && c.For != "":
		err = errors.New("only a hold has a length")
	case c.Action != HoldDoor:
	case notDuration != nil:
		err = fmt.Errorf(`a hold needs a length such as "20m", and %q is none`, c.For)
	case hold < time.Second || hold > MaxHold:
		err = fmt.Errorf("a hold lasts from 1s to %gh, and %s is outside that", MaxHold.Hours(), c.For)
	}
	if err != nil {
		return 0, Invalid(err)
	}
	return hold, nil
}

// PairingTime is how long a Pairing lasts, unless the panel sets its key before.
const PairingTime = 5 * time.Minute

// A Pairing lets a door's OSDP panel use the default key, in order to set its own.
type Pairing struct {
	Door string `json:"door"`
}

// A DoorQuestion asks whether a door would let a person in.
type DoorQuestion struct {
	Door   string `json:"door"`
	Person string `json:"person"`
	// At is a time on the daemon's clock, such as "2030-12-24 18:00", or empty for now.
	At string `json:"at,omitempty"`
}

// Time returns the moment that is asked about. A time of day alone is today's.
func (q DoorQuestion) Time(now time.Time) (time.Time, error) {
	if q.At == "" {
		return now, nil
	} else if moment, err := time.Parse(time.RFC3339, q.At); err == nil {
		return moment.Local(), nil
	}
	for _, text := range []string{q.At, now.Format(time.DateOnly) + " " + q.At} {
		if reading, err := time.Parse(dateAndTime, text); err == nil {
			return whenClocksReach(reading), nil
		}
	}
	return time.Time{}, Invalid(fmt.Errorf(`%q is no time: write "2030-12-24 18:00", or 18:00 for today`, q.At))
}

// A DoorAnswer says what decides a DoorQuestion.
type DoorAnswer struct {
	At      time.Time `json:"at"`
	Allowed bool      `json:"allowed"`
	// Reason is that of the refusal.
	Reason Reason `json:"reason,omitempty"`
	// Why has a line for each thing that decides.
	Why []string `json:"why"`
}
