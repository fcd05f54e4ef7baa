package main

import (
	"context"
	"fmt"
	"io"

	"mien/api"
	"mien/internal/service/doctor"
)

type doctorCommand struct {
	Config string `type:"path" placeholder:"FILE" help:"The config file to check if the daemon does not answer (default: the daemon's default)."`
}

func (*doctorCommand) Help() string {
	return "Face the camera meanwhile. Exit status: 0 all is well, 1 something is wrong, 3 something could not be checked."
}

func (c *doctorCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	report := doctor.Run(ctx, client, c.Config)
	err := out.print(report, func(w io.Writer) {
		for _, finding := range report {
			fmt.Fprintf(w, "%s\t%s\t%s\n", finding.Grade, finding.Subject, finding.Text)
			if finding.Remedy != "" {
				fmt.Fprintf(w, "\t\t-> %s\n", finding.Remedy)
			}
		}
	})
	switch {
	case err != nil:
		return err
	case report.Has(api.Fault):
		return exit(exitDenied)
	case report.Has(api.Skipped):
		return exit(exitUnavailable)
	}
	return nil
}
