package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"mien/api"
)

type doorCommand struct {
	List     doorListCommand  `cmd:"" help:"Show each door's state."`
	Open     openCommand      `cmd:"" help:"Open a door once."`
	Hold     holdCommand      `cmd:"" help:"Keep a door unlocked for a while. It needs a relay."`
	Lockdown lockdownCommand  `cmd:"" help:"Let nobody in until a release, even after a restart. The exit button still works."`
	Release  releaseCommand   `cmd:"" help:"End a lockdown or a hold."`
	Check    doorCheckCommand `cmd:"" help:"Say whether a door would let a person in, and what decides it."`
	Pair     pairCommand      `cmd:"" help:"Let a door's OSDP panel set the key of its Secure Channel."`
}

type doorListCommand struct{}

func (*doorListCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	doors, err := client.DoorStates(ctx)
	if err != nil {
		return err
	}
	return out.print(doors, func(w io.Writer) {
		if len(doors) == 0 {
			fmt.Fprintln(w, "The config has no [[door]].")
			return
		}
		fmt.Fprintln(w, "NAME\tSTATE\tLAST OPENING\tLAST PERSON")
		for _, d := range doors {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", d.Name, describeDoor(d), cmp.Or(clock(d.LastOpening), "-"), cmp.Or(d.LastPerson, "-"))
		}
		for _, d := range doors {
			for _, fault := range d.Faults {
				fmt.Fprintln(w, "FAULT", fault)
			}
		}
	})
}

type openCommand struct {
	Name string `arg:"" help:"Which door."`
}

func (c *openCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	doors, err := client.CommandDoor(ctx, api.DoorCommand{Action: api.OpenDoor, Door: c.Name})
	if err != nil {
		return err
	}
	return out.print(doors, func(w io.Writer) { fmt.Fprintln(w, "sent an opening to", c.Name) })
}

type holdCommand struct {
	Name string `arg:"" help:"Which door."`
	For  string `required:"" placeholder:"20m" help:"How long, up to 12h."`
}

func (c *holdCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	return give(ctx, client, out, api.DoorCommand{Action: api.HoldDoor, Door: c.Name, For: c.For})
}

type doorOrAll struct {
	Name string `arg:"" optional:"" help:"Which door."`
	All  bool   `help:"Every door, instead: here and in the fleet."`
}

type lockdownCommand struct {
	doorOrAll `embed:""`
}

func (c *lockdownCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	return give(ctx, client, out, api.DoorCommand{Action: api.LockDownDoor, Door: c.Name, All: c.All})
}

type releaseCommand struct {
	doorOrAll `embed:""`
}

func (c *releaseCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	return give(ctx, client, out, api.DoorCommand{Action: api.ReleaseDoor, Door: c.Name, All: c.All})
}

// give prints what a command has left of its doors, which need not be what it asked for.
func give(ctx context.Context, client *api.Client, out *console, command api.DoorCommand) error {
	doors, err := client.CommandDoor(ctx, command)
	if err != nil {
		return err
	}
	return out.print(doors, func(w io.Writer) {
		if len(doors) == 0 {
			fmt.Fprintf(w, "noted the %s; this machine has none\n", command)
		}
		for _, d := range doors {
			fmt.Fprintf(w, "%s: %s\n", d.Name, describeDoor(d))
			for _, fault := range d.Faults {
				fmt.Fprintln(w, "FAULT", fault)
			}
		}
	})
}

type doorCheckCommand struct {
	Name   string `arg:"" help:"Which door."`
	Person string `arg:"" help:"Who comes to it."`
	At     string `placeholder:"TIME" help:"When, as '2030-12-24 18:00', or 18:00 for today (default: now)."`
}

func (c *doorCheckCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	answer, err := client.CheckDoor(ctx, api.DoorQuestion{Door: c.Name, Person: c.Person, At: c.At})
	if err != nil {
		return err
	}
	err = out.print(answer, func(w io.Writer) {
		verdict := "allowed"
		if !answer.Allowed {
			verdict = fmt.Sprintf("denied (%s)", answer.Reason)
		}
		fmt.Fprintf(w, "%s at %s, %s: %s\n", c.Person, c.Name, answer.At.Format("Mon 2006-01-02 15:04"), verdict)
		for _, why := range answer.Why {
			fmt.Fprintln(w, " ", why)
		}
	})
	if err == nil && !answer.Allowed {
		return exit(exitDenied)
	}
	return err
}

type pairCommand struct {
	Name string `arg:"" help:"Which door."`
}

func (c *pairCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	if err := client.PairDoor(ctx, c.Name); err != nil {
		return err
	}
	return out.print(api.Pairing{Door: c.Name}, func(w io.Writer) {
		fmt.Fprintf(w, "%s takes the default key for %g minutes. Have the panel set its own now, and then check: mien door list\n", c.Name, api.PairingTime.Minutes())
	})
}

var modeWords = map[api.DoorMode]string{
	api.DoorLocked: "locked", api.DoorPulsing: "opening", api.DoorHeld: "held unlocked", api.DoorInHours: "unlocked by its hours", api.DoorLockdown: "LOCKED DOWN",
}

func describeDoor(d api.DoorState) string {
	line := modeWords[d.Mode]
	switch {
	case d.Mode == api.DoorLocked && !d.HasRelay:
		line = "ready" // its lock is not mien's to know
	case d.Mode == api.DoorHeld || d.Mode == api.DoorLockdown:
		line += " by " + d.By
	}
	if d.All {
		line += " with all doors"
	}
	if d.Mode == api.DoorLockdown {
		line += " since " + clock(d.Since)
	} else if !d.Until.IsZero() {
		line += " until " + clock(d.Until)
	}
	if d.Mode == api.DoorLockdown && d.Unlocked {
		line += ", somebody is leaving"
	}
	if d.Open != nil {
		line += map[bool]string{true: ", open", false: ", shut"}[*d.Open]
	}
	for _, alarm := range d.Alarms {
		line += ", " + strings.ToUpper(strings.ReplaceAll(string(alarm), "_", " "))
	}
	return line
}

// clock leaves out today's date, and is empty for no time.
func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return strings.TrimPrefix(t.Local().Format(time.DateTime), time.Now().Format(time.DateOnly)+" ")
}
