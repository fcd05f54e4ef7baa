// Package pam knows the programs that use PAM, and which of them a machine has.
package pam

import "mien/api"

// A Client is how a program that uses PAM treats the person in front of it. Its zero value is a terminal.
type Client struct {
	Messages Messages
	// Locker marks a screen locker, and Elevates what a script may start while the owner sits there.
	Locker, Elevates bool
	// OneAnswer marks a program that cannot ask twice: it repeats its first answer, or aborts.
	OneAnswer bool
	// NeedsText marks one that ignores Enter on an empty field.
	NeedsText bool
}

// Messages says what becomes of PAM's messages.
type Messages string

// The fates of a message.
const (
	Shown  Messages = ""
	Queued Messages = "slow" // each has to be read before the next is shown
	Unseen Messages = "none" // dropped, only logged, or blocking until they are dismissed
)

var (
	blindLocker = Client{Messages: Unseen, Locker: true, OneAnswer: true}
	locker      = Client{Locker: true}
	elevator    = Client{Elevates: true}
)

// clients has them by their PAM services.
var clients = map[string]Client{
	"i3lock": blindLocker, "swaylock": blindLocker, "hyprlock": blindLocker,
	"xscreensaver": {Messages: Unseen, Locker: true},
	"sddm":         {Messages: Unseen, OneAnswer: true},
	"gdm-password": {Messages: Queued}, // the greeter and the lock screen alike
	"kde":          locker, "cinnamon-screensaver": locker, "mate-screensaver": locker, "xfce4-screensaver": locker,
	"polkit-1": {Elevates: true, NeedsText: true},
	"sudo":     elevator, "sudo-i": elevator, "su": elevator, "su-l": elevator, "doas": elevator,
	"runuser": elevator, "runuser-l": elevator, "systemd-run0": elevator,
}

// ClientOf returns that of a PAM service. Messages, unless it is Shown, is the module's option, and overrides what is known.
func ClientOf(service string, messages Messages) Client {
	c := clients[service]
	if messages != Shown {
		c.Messages = messages
	}
	if messages == Unseen && !c.Elevates {
		c.Locker, c.OneAnswer = true, true
	}
	return c
}

// Liveness returns the level for a login, or "" if the face is not to be offered, since its challenge could not be seen.
// Asked is the module's option, if it has one. Lockers is the person's choice, and canBePassive the models'.
func (c Client) Liveness(asked api.Liveness, lockers, canBePassive bool) api.Liveness {
	switch {
	case canBePassive && !c.Elevates && (asked == api.Passive || asked == "" && c.Locker && lockers):
		return api.Passive
	case c.Messages == Unseen:
		return ""
	}
	return api.Challenge
}

// Prompt is what the module asks.
func (c Client) Prompt() string {
	if c.NeedsText {
		return "Password, or Space and Enter for face: "
	}
	return "Password, or Enter for face: "
}
