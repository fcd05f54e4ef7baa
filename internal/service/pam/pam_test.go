package pam

import (
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestNoChallengeGoesUnseenAndOnlyLockersTakeTheChoice(t *testing.T) {
	const none, turns, passive = api.Liveness(""), api.Challenge, api.Passive
	// By default, after mien lockers on, with the module's two options too, and with passive on the fallback.
	for service, want := range map[string][5]api.Liveness{
		"login":        {turns, turns, passive, turns, turns},
		"gdm-password": {turns, turns, passive, turns, turns},
		"kde":          {turns, passive, passive, turns, turns},
		"i3lock":       {none, passive, passive, none, none},
		"xscreensaver": {none, passive, passive, none, none},
		"sddm":         {none, none, passive, none, none},
		"sudo":         {turns, turns, turns, turns, turns},
		"polkit-1":     {turns, turns, turns, turns, turns},
	} {
		level := ClientOf(service, Shown).Liveness
		got := [5]api.Liveness{level("", false, true), level("", true, true), level(passive, true, true), level(turns, true, true), level(passive, true, false)}
		fixture.Equal(t, service, got, want)
	}
	fixture.Equal(t, "an unknown locker", ClientOf("new", Unseen), ClientOf("i3lock", Shown))
	fixture.Equal(t, "sudo that claims to be one", ClientOf("sudo", Unseen).Liveness(passive, true, true), none)
}
