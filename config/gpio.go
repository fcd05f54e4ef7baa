package config

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// A Pin is one GPIO line.
type Pin struct {
	Chip      string `toml:"chip"`
	Line      *int   `toml:"line"`
	ActiveLow bool   `toml:"active_low"`
}

// Device is the chip's path.
func (p *Pin) Device() string { return filepath.Join("/dev", strings.TrimPrefix(p.Chip, "/dev/")) }

// Place is the same for all ways to write one line of a checked config.
func (p *Pin) Place() string { return fmt.Sprintf("line %d of %s", *p.Line, p.Device()) }

// A GPIO is the line of a relay.
type GPIO struct {
	Pin
	Pulse Duration `toml:"pulse"`
}

// A Contact is active while its door is shut, so that a cut wire reads as open.
type Contact struct {
	Pin
	HeldOpenAfter Duration `toml:"held_open_after"`
	// IgnoreForced is for a door that people leave by its handle.
	IgnoreForced bool `toml:"ignore_forced"`
}

func (d *Door) fillGPIODefaults() {
	if d.GPIO != nil {
		d.GPIO.Pulse.Duration = cmp.Or(d.GPIO.Pulse.Duration, 3*time.Second)
	}
	if d.Contact != nil {
		d.Contact.HeldOpenAfter.Duration = cmp.Or(d.Contact.HeldOpenAfter.Duration, 30*time.Second)
	}
}

// gpio notes in users the key that has each line.
func (check *checker) gpio(key string, d *Door, users map[string]string) {
	pin := func(name, what string, p *Pin) { check.pin(key+name, "line", what, p, users) }
	if d.GPIO != nil {
		pin("gpio", "a relay", &d.GPIO.Pin)
		check.duration(key+"gpio.pulse", d.GPIO.Pulse, 50*time.Millisecond, time.Minute)
	}
	if d.ExitButton != nil {
		pin("exit_button", "a button", d.ExitButton)
		check.require(d.GPIO != nil, key+"exit_button", "the button works a relay, and this door has no gpio")
	}
	if d.Contact != nil {
		pin("contact", "a contact", &d.Contact.Pin)
		check.duration(key+"contact.held_open_after", d.Contact.HeldOpenAfter, time.Second, time.Hour)
	}
}

// pin checks one line of the table at key.
func (check *checker) pin(key, line, what string, p *Pin, users map[string]string) {
	numbered := p.Line != nil && *p.Line >= 0
	check.require(p.Chip != "", key+".chip", `%s needs a chip, such as "gpiochip0"`, what)
	if check.require(numbered, key+"."+line, "%s needs the number of its line", what); numbered {
		check.soleUser(key+"."+line, p.Place(), users)
	}
}

func (check *checker) soleUser(key, place string, users map[string]string) {
	check.require(users[place] == "", key, "%s has %s already", users[place], place)
	users[place] = key
}
