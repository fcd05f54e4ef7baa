package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"mien/api"
)

type webCommand struct {
	Kiosk   bool `xor:"role" help:"A link for a screen at a door, which can only show."`
	Metrics bool `xor:"role" help:"A bearer token for Prometheus."`
	Revoke  bool `xor:"role" help:"Sign every browser out, and end every link and token."`
}

func (c *webCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	role := api.Admin
	switch {
	case c.Revoke:
		if err := client.RevokeLinks(ctx); err != nil {
			return err
		}
		return out.print(struct{}{}, func(w io.Writer) { fmt.Fprintln(w, "everybody is signed out") })
	case c.Kiosk:
		role = api.Kiosk
	case c.Metrics:
		role = api.Monitor
	}
	link, err := client.NewLink(ctx, role)
	if err != nil {
		return err
	}
	return out.print(link, func(w io.Writer) {
		if c.Metrics {
			fmt.Fprintln(os.Stderr, "The bearer token for", link.URL)
			fmt.Fprintln(w, link.Token)
		} else {
			fmt.Fprintln(os.Stderr, "This link signs one browser in, until", link.Expires.Local().Format(time.TimeOnly))
			fmt.Fprintln(w, link.URL)
		}
	})
}
