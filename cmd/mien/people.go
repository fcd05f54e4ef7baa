package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"

	"mien/api"
)

type enrollCommand struct {
	Name           string `arg:"" optional:"" help:"Whose face it is (default: the account that called sudo, with --login)."`
	footageFlags   `embed:""`
	Force          bool `help:"Enrol the face even if it is enrolled under another name."`
	Login          bool `help:"Let the face log in to this machine's account of that name. For root."`
	attributeFlags `embed:""`
}

func (*enrollCommand) Help() string {
	return "Enrolling again adds to a person: do so with and without glasses, by day and by night. The person must be alone in view, and must have agreed."
}

func (c *enrollCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	name := cmp.Or(c.Name, callingAccount())
	if c.Name == "" && (name == "" || name == "root") {
		return api.Invalid(errors.New("say whom to enrol: mien enroll NAME"))
	}
	files, err := c.files()
	if err != nil {
		return err
	}
	request := api.EnrollRequest{Name: name, Camera: c.Camera, Force: c.Force, Login: c.Login || c.Name == "", Attributes: c.attributes()}
	person, err := client.Enroll(ctx, request, files...)
	if err != nil {
		return err
	}
	return out.print(person, func(w io.Writer) {
		fmt.Fprintf(w, "enrolled %s (faces kept: %d)\n", person.Name, person.Faces)
		if person.Weakness != "" {
			fmt.Fprintf(w, "That is a weak enrolment, since %s. Add a better picture.\n", person.Weakness)
		}
		if request.Login {
			fmt.Fprintln(w, "This face can log in once PAM asks for it: sudo pam-auth-update --enable mien")
		}
	})
}

// callingAccount looks through sudo and doas.
func callingAccount() string {
	if os.Geteuid() == 0 {
		return cmp.Or(os.Getenv("SUDO_USER"), os.Getenv("DOAS_USER"))
	}
	if account, err := user.Current(); err == nil {
		return account.Username
	}
	return ""
}

type setCommand struct {
	Name           string `arg:"" help:"Whom to change."`
	attributeFlags `embed:""`
	Rename         string `placeholder:"NAME" help:"Give the person another name. Rules that name them must be changed by hand."`
	NoLogin        bool   `help:"Take the right to log in away."`
}

func (c *setCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	if c.attributeFlags == (attributeFlags{}) && !c.NoLogin && c.Rename == "" {
		return api.Invalid(errors.New("there is nothing to change: mien set --help lists what can be"))
	}
	person, err := client.Update(ctx, c.Name, api.UpdateRequest{Attributes: c.attributes(), EndLogin: c.NoLogin, Rename: c.Rename})
	if err != nil {
		return err
	}
	return out.print(person, func(w io.Writer) { fmt.Fprintf(w, "%s (%s)\n", person.Name, person.Summary()) })
}

type removeCommand struct {
	Name string `arg:"" help:"Whom to delete."`
}

func (c *removeCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	person, err := client.Remove(ctx, c.Name)
	if err != nil {
		return err
	}
	return out.print(person, func(w io.Writer) { fmt.Fprintln(w, "removed", person.Name) })
}
