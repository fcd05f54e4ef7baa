package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mien/api"
)

// A Door watches its camera all the time, and opens for those whom a rule allows.
type Door struct {
	Name   string `toml:"name"`
	Camera string `toml:"camera"`
	// Allow is a rule without hours or dates, which holds on holidays too.
	Allow    []string     `toml:"allow"`
	Rules    []Rule       `toml:"rule"`
	Liveness api.Liveness `toml:"liveness"`
	// BadgeOnly leaves it to a reader or the API to name the person.
	BadgeOnly bool `toml:"badge_only"`
	// FaceSize is the least width of a face at the door, as a share of the picture's longer side.
	FaceSize float64  `toml:"face_size"`
	GPIO     *GPIO    `toml:"gpio"`
	Webhook  *Webhook `toml:"webhook"`
	// UnlockedHours are those in which the relay stays on, except on holidays.
	UnlockedHours []Hours `toml:"unlocked_hours"`
	// ExitButton is active while it is pressed.
	ExitButton *Pin     `toml:"exit_button"`
	Contact    *Contact `toml:"contact"`
	Wiring
}

// A Rule lets some people in at some times.
type Rule struct {
	// Allow holds names, and groups after an @.
	Allow []string `toml:"allow"`
	// Hours is nil for all hours.
	Hours []Hours `toml:"hours"`
	Dates
	// OnHolidays keeps the rule in force on them.
	OnHolidays bool `toml:"on_holidays"`
}

// A Webhook is told of each opening.
type Webhook struct {
	URL        string `toml:"url"`
	SecretFile string `toml:"secret_file"`
}

// Door returns the door of a name, or nil.
func (c *Config) Door(name string) *Door {
	if i := slices.IndexFunc(c.Doors, func(d Door) bool { return d.Name == name }); i >= 0 {
		return &c.Doors[i]
	}
	return nil
}

// Listed returns each name and group of the door's rules once.
func (d *Door) Listed() []string {
	listed := slices.Clone(d.Allow)
	for _, rule := range d.Rules {
		listed = append(listed, rule.Allow...)
	}
	slices.Sort(listed)
	return slices.Compact(listed)
}

// EntryFor returns the first entry of a rule's list that means a person, by name or by group, or else "".
func EntryFor(list []string, name string, groups []string) string {
	for _, entry := range list {
		if group, isGroup := strings.CutPrefix(entry, "@"); entry == name || isGroup && slices.Contains(groups, group) {
			return entry
		}
	}
	return ""
}

func (d *Door) fillDefaults(c *Config) {
	d.Camera, d.Liveness = cmp.Or(d.Camera, c.CamerasOrAuto()[0].Name), cmp.Or(d.Liveness, api.Challenge)
	d.FaceSize = cmp.Or(d.FaceSize, 0.1)
	d.fillGPIODefaults()
	d.Wiring.fillDefaults()
}

func (check *checker) doors(c *Config) {
	users := map[string]string{}
	for i, door := range c.Doors {
		key := fmt.Sprintf("door[%d].", i+1)
		check.require(door.Name != "", key+"name", "a door needs a name")
		check.require(c.Door(door.Name) == &c.Doors[i], key+"name", "another door is called %q", door.Name)
		_, noCamera := c.Camera(door.Camera)
		check.require(noCamera == nil, key+"camera", "%v", noCamera)
		check.require(door.Liveness == api.Challenge || door.Liveness == api.Passive, key+"liveness", `%q is neither "challenge" nor "passive"`, door.Liveness)
		check.require(door.FaceSize >= 0.01 && door.FaceSize <= 0.5, key+"face_size", "%v is not between 0.01 and 0.5", door.FaceSize)
		check.allow(key+"allow", door.Allow)
		for j, rule := range door.Rules {
			check.rule(fmt.Sprintf("%srule[%d].", key, j+1), rule)
		}
		check.gpio(key, &door, users)
		check.wiring(key, &door, users)
		check.hours(key+"unlocked_hours", door.UnlockedHours)
		check.require(len(door.UnlockedHours) == 0 || door.GPIO != nil, key+"unlocked_hours", "only a relay can keep a door unlocked, and this door has no gpio")
		if hook := door.Webhook; hook != nil {
			u, err := url.Parse(hook.URL)
			check.require(err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "", key+"webhook.url", "it must be an http:// or https:// URL")
			check.file(key+"webhook.secret_file", hook.SecretFile)
		}
	}
}

// allow also brings each name into its one spelling.
func (check *checker) allow(key string, entries []string) {
	for i, entry := range entries {
		bare := strings.TrimPrefix(entry, "@")
		clean, err := api.CleanName(bare)
		check.require(err == nil, key, "%v", err)
		entries[i] = strings.TrimSuffix(entry, bare) + clean
	}
}

func (check *checker) rule(key string, r Rule) {
	check.require(r.Allow != nil, key+"allow", "a rule needs a list of people and @groups")
	check.allow(key+"allow", r.Allow)
	check.require(r.Hours == nil || len(r.Hours) > 0, key+"hours", "the list is empty; leave the key out for all hours")
	check.hours(key+"hours", r.Hours)
	check.dates(key, r.Dates)
}

// Unseen returns a fault if a door's challenges would show nowhere. The config is usable all the same.
func (c *Config) Unseen() error {
	for _, door := range c.Doors {
		if door.Liveness == api.Challenge && c.Web == nil && c.MQTT == nil {
			return fmt.Errorf(`door %q asks for head turns, and has nowhere to show a prompt: add [web] or [mqtt], or set liveness = "passive"`, door.Name)
		}
	}
	return nil
}
