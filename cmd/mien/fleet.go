package main

import (
	"context"
	"fmt"
	"io"

	"mien/api"
)

type fleetCommand struct {
	Leave leaveCommand `cmd:"" help:"Let this door decide alone, once its config has no [fleet]. It keeps its people, and hears of no more removals."`
}

type leaveCommand struct{}

func (*leaveCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	if err := client.LeaveFleet(ctx); err != nil {
		return err
	}
	return out.print(struct{}{}, func(w io.Writer) { fmt.Fprintln(w, "left the fleet; this door now decides alone") })
}
