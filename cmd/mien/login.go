package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"

	"mien/api"
)

type lockersCommand struct {
	State string `arg:"" enum:"on,off" help:"on or off."`
	Name  string `arg:"" optional:"" help:"Whose (default: the account that called sudo)."`
}

func (*lockersCommand) Help() string {
	return "Many lockers cannot show a challenge. With this, they take your face by passive liveness, which a sharp replayed video may pass. Greeters and sudo never do."
}

func (c *lockersCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	name, err := nameOrCaller(c.Name, "say whose: mien lockers "+c.State+" NAME")
	if err != nil {
		return err
	}
	choice, err := client.SetLockers(ctx, api.LockerChoice{Account: name, Passive: c.State == "on"})
	if err != nil {
		return err
	}
	return out.print(choice, func(w io.Writer) {
		if choice.Passive {
			fmt.Fprintf(w, "At a screen locker, %s can now press Enter and look at the camera.\n", name)
		} else {
			fmt.Fprintf(w, "Screen lockers now ask %s for head turns if they can show them, and otherwise for the password.\n", name)
		}
	})
}

// nameOrCaller looks through sudo and doas, and never takes root by accident.
func nameOrCaller(name, advice string) (string, error) {
	caller := cmp.Or(os.Getenv("SUDO_USER"), os.Getenv("DOAS_USER"))
	if account, err := user.Current(); err == nil && os.Geteuid() != 0 {
		caller = account.Username
	}
	if name == "" && (caller == "" || caller == "root") {
		return "", api.Invalid(errors.New(advice))
	}
	return cmp.Or(name, caller), nil
}

// tryLogin repeats the login for as long as it fails and the person wants to. The enrolment stands either way.
func tryLogin(ctx context.Context, client *api.Client, out *console, account string) error {
	keys := bufio.NewScanner(os.Stdin)
	for question := "Press Enter to try the login"; ; question = "Press Enter to try again" {
		if fmt.Fprint(os.Stderr, question, ", or type n to skip that: "); !keys.Scan() || keys.Text() != "" {
			return nil
		}
		var granted bool
		var err error
		out.previewIf(ctx, true, client, "", func() { granted, err = client.Login(ctx, account, "mien-trial") })
		said := out.endPrompts()
		if granted {
			fmt.Println("Face login works.")
		}
		if granted || err != nil {
			return err
		}
		fmt.Printf("That would not have logged in. %s. Run sudo mien doctor if it keeps failing.\n", cmp.Or(said, "The daemon offers no login"))
	}
}
