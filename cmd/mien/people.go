package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/user"
	"strings"

	"mien/api"
)

type enrollCommand struct {
	Name           string `arg:"" optional:"" help:"Whose face it is (default: the account that called sudo, with --login)."`
	footageFlags   `embed:""`
	Force          bool `help:"Enrol the face even if it is enrolled under another name."`
	Login          bool `help:"Let the face log in to this machine's account of that name. For root."`
	attributeFlags `embed:""`
}

type attributeFlags struct {
	Groups   *string      `placeholder:"A,B" help:"Put the person in just these groups; '' for none."`
	Expires  *string      `placeholder:"WHEN" help:"The last day on which the record grants, as 2030-12-31; or '2030-12-31 18:00'; or never."`
	Liveness api.Liveness `enum:"challenge,passive," default:"" placeholder:"challenge|passive" help:"passive exempts somebody who cannot turn their head from the challenge, at doors."`
}

func (f attributeFlags) Validate() error {
	if f.Expires == nil {
		return nil
	}
	_, err := api.ParseExpiry(*f.Expires)
	return err
}

func (f attributeFlags) attributes() api.Attributes {
	s := api.Attributes{Expires: *cmp.Or(f.Expires, new(string))}
	if f.Liveness != "" {
		s.Passive = new(f.Liveness == api.Passive)
	}
	if f.Groups != nil {
		s.Groups = []string{}
		for group := range strings.FieldsFuncSeq(*f.Groups, func(r rune) bool { return r == ',' }) {
			s.Groups = append(s.Groups, strings.TrimPrefix(strings.TrimSpace(group), "@"))
		}
	}
	return s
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
		fmt.Fprintln(w, "NAME\tFACES\tENROLLED\tBY\tEXPIRES\tLOGIN\tGROUPS\tAT DOORS")
		for _, p := range people {
			if p.Fault != "" {
				fmt.Fprintf(w, "%q\t-\t-\t-\tunreadable: see mien status\n", p.Name)
				continue
			}
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s\n", p.Name, p.Faces, api.Date(p.CreatedAt), p.CreatedBy, api.Date(p.Expires),
				map[bool]string{false: "no", true: "yes"}[p.Login], strings.Join(p.Groups, ","), map[bool]api.Liveness{true: api.Passive}[p.Passive])
		}
	})
}

type setCommand struct {
	Name           string `arg:"" help:"Whom to change."`
	attributeFlags `embed:""`
	NoLogin        bool `help:"Take the right to log in away."`
}

func (c *setCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	if c.attributeFlags == (attributeFlags{}) && !c.NoLogin {
		return api.Invalid(errors.New("there is nothing to change: give --groups, --expires, --liveness or --no-login"))
	}
	person, err := client.Update(ctx, c.Name, api.UpdateRequest{Attributes: c.attributes(), EndLogin: c.NoLogin})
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
