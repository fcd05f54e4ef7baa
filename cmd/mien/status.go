package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"mien/api"
	"mien/capture/bundle"
)

type statusCommand struct{}

func (*statusCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	s, err := client.Status(ctx)
	if err != nil {
		return err
	}
	doors, err := client.DoorStates(ctx)
	if err != nil {
		return err
	}
	return out.print(s, func(w io.Writer) {
		fmt.Fprintf(w, "version\t%s\n", s.Version)
		fmt.Fprintf(w, "method\t%s, false accepts at most %g an attempt\n", s.Method, s.FalseAcceptRate)
		fmt.Fprintf(w, "recogniser\t%s\n", s.Recogniser)
		if s.Fallback {
			fmt.Fprintf(w, "note\tthese are the fallback models. %s\n", bundle.FallbackAdvice)
		}
		fmt.Fprintf(w, "identifying\t%s\n", describeGallery(s))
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
		for _, d := range doors {
			fmt.Fprintf(w, "door\t%s: %s\n", d.Name, describeDoor(d))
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
		for _, note := range s.Notes {
			fmt.Fprintf(w, "note\t%s\n", note)
		}
		for _, fault := range s.Faults {
			fmt.Fprintf(w, "FAULT\t%s\n", fault)
		}
	})
}

func describeGallery(s api.Status) string {
	line := fmt.Sprintf("works well among up to %d people who are enrolled from several pictures", s.LargestGallery)
	if s.People > s.LargestGallery {
		line += "; there are more, so let badges name them, or raise false_accept_rate"
	}
	return line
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
