package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"mien/api"
)

type watchCommand struct{}

func (*watchCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	return client.Watch(ctx, func(e api.Event) {
		_ = out.print(e, func(w io.Writer) { fmt.Fprintln(w, e.Time.Local().Format(time.TimeOnly), describeEvent(e)) })
	})
}

func describeEvent(e api.Event) string {
	line := string(e.Kind)
	if e.Verdict != nil {
		line = describeVerdict(*e.Verdict)
	} else if subject := strings.TrimSpace(e.Person + " " + e.Text + string(e.Mode) + string(e.Alarm)); subject != "" {
		line += " " + subject
	}
	if e.Erased {
		line += ", of somebody who is not enrolled now"
	}
	if e.DryRun {
		line += ", a dry run"
	}
	if place := cmp.Or(e.Door, e.Camera); place != "" {
		line += ", at " + place
	}
	if e.Node != "" {
		line += ", on " + e.Node
	}
	if e.By != "" {
		line += ", for " + e.By
	}
	for _, d := range e.Outputs {
		if d.Delivered {
			line += "; " + d.Output + " delivered"
		} else {
			line += "; " + d.Output + " failed: " + d.Fault
		}
	}
	return line
}
