package main

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"mien/api"
)

type unlockCommand struct {
	Name   string `arg:"" optional:"" help:"Whose claims to allow again."`
	Camera string `placeholder:"NAME" help:"Allow identifying at this camera again, instead."`
}

func (c *unlockCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	target, err := client.Unlock(ctx, api.Target{Name: c.Name, Camera: c.Camera})
	if err != nil {
		return err
	}
	return out.print(target, func(w io.Writer) { fmt.Fprintln(w, "unlocked", describeTarget(target)) })
}

func describeTarget(t api.Target) string { return cmp.Or(t.Name, "camera "+t.Camera) }
