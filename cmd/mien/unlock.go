package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"mien/api"
)

type unlockCommand struct {
	Name   string `arg:"" optional:"" help:"Whose claims to allow again."`
	Camera string `placeholder:"NAME" help:"Allow identifying at this camera again, instead."`
}

func (c *unlockCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	status, err := client.Status(ctx)
	if err != nil {
		return err
	}
	target, err := client.Unlock(ctx, api.Target{Name: c.Name, Camera: c.Camera})
	if err != nil {
		return err
	}
	return out.print(target, func(w io.Writer) {
		if slices.ContainsFunc(status.Locks, func(lock api.Lock) bool { return lock.Target == target }) {
			fmt.Fprintln(w, "unlocked", describeTarget(target))
		} else {
			fmt.Fprintln(w, describeTarget(target), "was not locked")
		}
	})
}

func describeTarget(t api.Target) string { return cmp.Or(t.Name, "camera "+t.Camera) }
