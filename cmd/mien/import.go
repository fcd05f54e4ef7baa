package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"mien/api"
	"mien/internal/members"
	"mien/internal/support/files"
)

// fewPruned may go without a question.
const fewPruned = 3

type importCommand struct {
	File    string `arg:"" help:"A CSV file with the column name, and any of id, groups, badge, starts, expires and photo."`
	Photos  string `placeholder:"DIR" help:"The pictures of new members. Each is named like its person, or in the column photo."`
	Consent string `placeholder:"HOW" help:"Note that the new members have agreed, and how, as in 'membership form'."`
	DryRun  bool   `help:"Only say what would be done."`
	Prune   bool   `help:"Remove everybody who is not in the file, but those who log in."`
	Yes     bool   `help:"Do not ask before pruning many."`
}

func (*importCommand) Help() string {
	return "Running it again changes nothing. A bad row is reported by its line and stops no other; the exit status is 1 then."
}

func (c *importCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	plan, err := c.plan(ctx, client)
	if _, ofDaemon := errors.AsType[*api.Error](err); err != nil && !ofDaemon && !errors.Is(err, api.ErrNoDaemon) {
		return api.Invalid(err)
	} else if err != nil {
		return err
	}
	plan.Prune, plan.ConsentHow = c.Prune, c.Consent
	result := plan.Result()
	if !c.DryRun {
		if len(result.Removed) > fewPruned && !c.Yes && !confirm(result.Removed) {
			return api.Invalid(fmt.Errorf("nothing was done, since it would remove %d people; look at --dry-run, and give --yes", len(result.Removed)))
		}
		if result, err = plan.Run(ctx, out.prompt); err != nil {
			return err
		}
	}
	if err = out.print(result, func(w io.Writer) { c.describe(w, result) }); err == nil && result.Problems != nil {
		return exit(exitDenied)
	}
	return err
}

func (c *importCommand) plan(ctx context.Context, client *api.Client) (*members.Plan, error) {
	photos := map[string]string{}
	if c.Photos != "" {
		paths, err := files.Media(c.Photos)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			photos[path] = path
		}
	}
	return members.NewPlan(ctx, client, c.File, photos)
}

func confirm(removed []string) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return false
	}
	fmt.Fprintf(os.Stderr, "This deletes %d people for good: %s\nType yes to go on: ", len(removed), strings.Join(removed, ", "))
	var answer string
	_, _ = fmt.Scanln(&answer)
	return answer == "yes"
}

func (c *importCommand) describe(w io.Writer, r api.ImportResult) {
	for _, list := range []struct {
		label string
		lines []string
	}{{"add", r.Added}, {"change", r.Changed}, {"remove", r.Removed}, {"note", r.Notes}, {"FAILED", r.Problems}} {
		for _, line := range list.lines {
			fmt.Fprintf(w, "%s\t%s\n", list.label, line)
		}
	}
	fmt.Fprintf(w, "%d added, %d changed, %d removed, %d unchanged, %d failed\n", len(r.Added), len(r.Changed), len(r.Removed), r.Unchanged, len(r.Problems))
	if c.DryRun {
		fmt.Fprintln(w, "That was a dry run: nothing was changed, and no photo was looked at.")
	}
}
