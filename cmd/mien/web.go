package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"mien/api"
)

type webCommand struct {
	Kiosk   bool    `xor:"role" help:"A link for a screen at a door, which can only show."`
	Door    *string `placeholder:"NAME" help:"With --kiosk: the only door that the screen may show."`
	Metrics bool    `xor:"role" help:"A bearer token for Prometheus."`
	Invite  *string `xor:"role" placeholder:"NAME" help:"A link with which that person agrees and sends their own face, to be approved on the admin page."`
	Revoke  bool    `xor:"role" help:"Sign every browser out, and end every link and token."`
}

// Validate keeps an empty name, as from an unset variable, from giving a link to every door.
func (c *webCommand) Validate() error {
	if c.Door != nil && (!c.Kiosk || *c.Door == "") {
		return errors.New("--door takes the name of a door, and goes with --kiosk")
	}
	return nil
}

func (c *webCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	request := api.LinkRequest{Role: api.Admin}
	if c.Door != nil {
		request.Door = *c.Door
	}
	switch {
	case c.Revoke:
		if err := client.RevokeLinks(ctx); err != nil {
			return err
		}
		return out.print(struct{}{}, func(w io.Writer) { fmt.Fprintln(w, "everybody is signed out") })
	case c.Kiosk:
		request.Role = api.Kiosk
	case c.Metrics:
		request.Role = api.Monitor
	}
	link, err := c.link(ctx, client, request)
	if err != nil {
		return err
	}
	return out.print(link, func(w io.Writer) {
		if c.Metrics {
			fmt.Fprintln(os.Stderr, "The bearer token for", link.URL)
			fmt.Fprintln(w, link.Token)
		} else {
			fmt.Fprintln(os.Stderr, "This link signs one browser in, until", clock(link.Expires))
			fmt.Fprintln(w, link.URL)
		}
	})
}

func (c *webCommand) link(ctx context.Context, client *api.Client, request api.LinkRequest) (api.Link, error) {
	if c.Invite != nil {
		return client.Invite(ctx, *c.Invite)
	}
	return client.NewLink(ctx, request)
}
