package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"time"

	"mien/internal/api"
)

type enrollCommand struct {
	Name         string `arg:"" optional:"" help:"Whose face it is (default: the account that called sudo)."`
	footageFlags `embed:""`
	Force        bool `help:"Enrol the face even if it is enrolled under another name."`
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
	person, err := client.Enroll(ctx, api.Enrolment{Name: name, Camera: c.Camera, Force: c.Force}, files...)
	if err != nil {
		return err
	}
	return out.print(person, func(w io.Writer) { fmt.Fprintf(w, "enrolled %s (faces kept: %d)\n", person.Name, person.Faces) })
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

type listCommand struct{}

func (*listCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	people, err := client.People(ctx)
	if err != nil {
		return err
	}
	return out.print(people, func(w io.Writer) {
		if len(people) == 0 {
			fmt.Fprintln(w, "Nobody is enrolled yet. Try: sudo mien enroll")
			return
		}
		fmt.Fprintln(w, "NAME\tFACES\tENROLLED\tBY\tEXPIRES")
		for _, p := range people {
			if p.Fault != "" {
				fmt.Fprintf(w, "%q\t-\t-\t-\tunreadable: see mien status\n", p.Name)
				continue
			}
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\n", p.Name, p.Faces, date(p.CreatedAt), p.CreatedBy, date(p.Expires))
		}
	})
}

func date(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format("2006-01-02 15:04")
}

type removeCommand struct {
	Name string `arg:"" help:"Whom to delete."`
}

func (c *removeCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	name, err := api.CleanName(c.Name) // here too, since a name such as ".." would change the URL
	if err != nil {
		return api.Invalid(err)
	}
	person, err := client.Remove(ctx, name)
	if err != nil {
		return err
	}
	return out.print(person, func(w io.Writer) { fmt.Fprintln(w, "removed", person.Name) })
}
