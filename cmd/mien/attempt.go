package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"mien/api"
)

type attemptFlags struct {
	footageFlags `embed:""`
	Liveness     api.Liveness `enum:"challenge,passive," default:"" placeholder:"challenge|passive" help:"challenge, the default at a camera, asks for head turns. passive goes by texture and movement, and a sharp replay may pass it."`
	SkipLiveness bool         `help:"Only match the face. Needs --from."`
}

type verifyCommand struct {
	Name         string `arg:"" optional:"" help:"Who the person claims to be. At a door, the number of their badge will do."`
	Badge        string `placeholder:"NUMBER" help:"The number that a reader has read, instead of a name. Needs --door."`
	Door         string `placeholder:"NAME" help:"Check at this door, by its rules, and open it: what a badge reader does."`
	attemptFlags `embed:""`
}

func (*verifyCommand) Help() string {
	return "Anybody at this machine may verify their own account. With --from it is a dry run, on which nothing acts."
}

func (c *verifyCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	if c.Name == "" && c.Badge == "" {
		return api.Invalid(errors.New("say whom to verify: mien verify NAME"))
	}
	return c.attempt(ctx, client.Verify, api.AttemptRequest{Name: c.Name, Badge: c.Badge, Door: c.Door}, out)
}

type identifyCommand struct {
	attemptFlags `embed:""`
}

func (c *identifyCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	return c.attempt(ctx, client.Identify, api.AttemptRequest{}, out)
}

func (f attemptFlags) attempt(ctx context.Context, ask func(context.Context, api.AttemptRequest, ...string) (api.Verdict, error), request api.AttemptRequest, out *console) error {
	files, err := f.files()
	if err != nil {
		return err
	}
	request.Camera, request.Liveness, request.SkipLiveness = f.Camera, f.Liveness, f.SkipLiveness
	if err := new(request).Normalize(len(files) > 0); err != nil {
		return err
	}
	verdict, err := ask(ctx, request, files...)
	if errors.Is(err, api.ErrNoDaemon) {
		verdict = api.NewVerdict(api.NoDaemon, request.Name)
		verdict.Detail = err.Error()
	} else if err != nil {
		return err
	}
	if err := out.print(verdict, func(w io.Writer) { fmt.Fprintln(w, describeVerdict(verdict)) }); err != nil {
		return err
	}
	switch verdict.Result {
	case api.Granted:
		return nil
	case api.Denied:
		return exit(exitDenied)
	default:
		return exit(exitUnavailable)
	}
}

func describeVerdict(v api.Verdict) string {
	line := string(v.Result)
	if v.Person != "" {
		line += " " + v.Person
	}
	line += fmt.Sprintf(": %s (%d frames, %d ms)", v.Reason, v.Frames, v.ElapsedMS)
	if v.Detail != "" {
		line += ": " + v.Detail
	}
	return line
}
