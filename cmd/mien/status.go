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

type statusCommand struct{}

func (*statusCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	s, err := client.Status(ctx)
	if err != nil {
		return err
	}
	return out.print(s, func(w io.Writer) {
		fmt.Fprintf(w, "version\t%s\n", s.Version)
		fmt.Fprintf(w, "method\t%s, false accepts at most %g an attempt\n", s.Method, s.FalseAcceptRate)
		fmt.Fprintf(w, "background\t%s (%s)\n", cmp.Or(s.BackgroundFile, "built in"), s.Background)
		fmt.Fprintf(w, "people\t%d\n", s.People)
		if s.Rebuilding > 0 {
			fmt.Fprintf(w, "rebuilding\t%d, who still verify meanwhile\n", s.Rebuilding)
		}
		for _, c := range s.Cameras {
			state := "idle"
			if c.Open {
				state = "open"
			}
			fmt.Fprintf(w, "camera\t%s (%s): %s\n", c.Name, describeSource(c), cmp.Or(c.Fault, state))
		}
		if s.Fleet != nil {
			fmt.Fprintf(w, "fleet\t%s\n", describeFleet(s.Fleet))
			for _, clash := range s.Fleet.Clashes {
				fmt.Fprintf(w, "clash\t%s\n", clash)
			}
		}
		for _, lock := range s.Locks {
			fmt.Fprintf(w, "locked\t%s, until %s\n", describeTarget(lock.Target), lock.Until.Local().Format(time.TimeOnly))
		}
		for _, fault := range s.Faults {
			fmt.Fprintf(w, "FAULT\t%s\n", fault)
		}
	})
}

func describeFleet(f *api.FleetStatus) string {
	line := map[bool]string{true: "connected", false: "not connected"}[f.Connected]
	if f.CaughtUp.IsZero() {
		line += ", never caught up"
	} else {
		line += fmt.Sprintf(", caught up %v ago", time.Since(f.CaughtUp).Round(time.Second))
	}
	line += fmt.Sprintf("; %d changes behind; %d people and %d events to send", f.Behind, f.Unsent, f.HeldEvents)
	if f.Stale {
		line += "; STALE, so it denies everybody"
	}
	return line
}

func describeSource(c api.CameraStatus) string {
	line := c.Source
	if c.Device != "" {
		line += ", now " + c.Device
	}
	if c.Rotate != 0 {
		line += fmt.Sprintf(", rotated by %d", c.Rotate)
	}
	return line
}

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
	} else if subject := strings.TrimSpace(e.Person + " " + e.Text); subject != "" {
		line += " " + subject
	}
	if e.DryRun {
		line += ", a dry run"
	}
	if place := cmp.Or(e.Door, e.Camera); place != "" {
		line += ", at " + place
	}
	if e.By != "" {
		line += ", for " + e.By
	}
	return line
}
