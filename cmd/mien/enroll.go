package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"mien/api"
	"mien/internal/service/pam"
)

type enrollCommand struct {
	Name           string `arg:"" optional:"" help:"Whose face it is (default: the account that called sudo, with --login)."`
	footageFlags   `embed:""`
	Force          bool `help:"Enrol the face even if it is enrolled under another name."`
	Login          bool `help:"Let the face log in to this machine's account of that name. For root."`
	attributeFlags `embed:""`
}

func (*enrollCommand) Help() string {
	return "Enrolling again adds to a person: do so with and without glasses, by day and by night. The person must be alone in view, and must have agreed. " +
		"A terminal shows what the camera sees, and an enrolment for login ends with a trial."
}

func (c *enrollCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	name, err := nameOrCaller(c.Name, "say whom to enrol: mien enroll NAME")
	if err != nil {
		return err
	}
	files, err := c.files()
	if err != nil {
		return err
	}
	request := api.EnrollRequest{Name: name, Camera: c.Camera, Force: c.Force, Login: c.Login || c.Name == "", Attributes: c.attributes()}
	attended := len(files) == 0 && out.attended()
	var person api.Person
	out.previewIf(ctx, attended, client, c.Camera, func() { person, err = client.Enroll(ctx, request, files...) })
	if err != nil {
		return err
	}
	err = out.print(person, func(w io.Writer) {
		fmt.Fprintf(w, "enrolled %s (faces kept: %d)\n", person.Name, person.Faces)
		if person.Weakness != "" {
			fmt.Fprintf(w, "That is a weak enrolment, since %s. Add a better picture.\n", person.Weakness)
		}
	})
	if err != nil || !request.Login || out.json {
		return err
	}
	if attended {
		err = tryLogin(ctx, client, out, person.Name)
	}
	if !pam.Enabled(os.DirFS("/")) {
		fmt.Println("This face can log in once PAM asks for it: sudo pam-auth-update --enable mien")
	}
	return err
}
