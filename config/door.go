package config

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"mien/api"
)

// A Door watches its camera all the time, and opens for those whom a rule allows.
type Door struct {
	Name   string `toml:"name"`
	Camera string `toml:"camera"`
	// Allow is a rule without hours or dates.
	Allow    []string     `toml:"allow"`
	Rules    []Rule       `toml:"rule"`
	Liveness api.Liveness `toml:"liveness"`
	// BadgeOnly leaves it to the API to name the person.
	BadgeOnly bool `toml:"badge_only"`
	// FaceSize is the least width of a face at the door, as a share of the picture's longer side.
	FaceSize float64  `toml:"face_size"`
	GPIO     *GPIO    `toml:"gpio"`
	Webhook  *Webhook `toml:"webhook"`
}

// A Rule lets some people in at some times.
type Rule struct {
	// Allow holds names, and groups after an @.
	Allow []string `toml:"allow"`
	// Hours is nil for all hours.
	Hours []Hours `toml:"hours"`
	// From and Until are the first and the last day.
	From  *toml.LocalDate `toml:"from"`
	Until *toml.LocalDate `toml:"until"`
}

// A GPIO is the line of a relay.
type GPIO struct {
	Chip      string   `toml:"chip"`
	Line      *int     `toml:"line"`
	Pulse     Duration `toml:"pulse"`
	ActiveLow bool     `toml:"active_low"`
}

// Device is the chip's path.
func (g *GPIO) Device() string { return filepath.Join("/dev", strings.TrimPrefix(g.Chip, "/dev/")) }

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

func (d *Door) fillDefaults(c *Config) {
	d.Camera, d.Liveness = cmp.Or(d.Camera, c.CamerasOrAuto()[0].Name), cmp.Or(d.Liveness, api.Challenge)
	if d.FaceSize = cmp.Or(d.FaceSize, 0.1); d.GPIO != nil {
		d.GPIO.Pulse.Duration = cmp.Or(d.GPIO.Pulse.Duration, 3*time.Second)
	}
}

func (check *checker) doors(c *Config) {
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
		if door.GPIO != nil {
			check.gpio(key+"gpio.", door.GPIO, c.Doors[:i])
		}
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
	for _, hours := range r.Hours {
		check.require(hours.days != [7]bool{}, key+"hours", `%q is not hours such as "mon-fri 08:00-18:00"`, hours.text)
	}
	check.require(r.From == nil || r.Until == nil || r.From.String() <= r.Until.String(), key+"until", "it is before from")
}

func (check *checker) gpio(key string, g *GPIO, earlier []Door) {
	check.require(g.Chip != "", key+"chip", `a relay needs a chip, such as "gpiochip0"`)
	check.require(g.Line != nil && *g.Line >= 0, key+"line", "a relay needs the number of its line")
	check.duration(key+"pulse", g.Pulse, 50*time.Millisecond, time.Minute)
	check.require(g.Line == nil || !slices.ContainsFunc(earlier, func(d Door) bool {
		return d.GPIO != nil && d.GPIO.Line != nil && d.GPIO.Device() == g.Device() && *d.GPIO.Line == *g.Line
	}), key+"line", "another door has this line")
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
