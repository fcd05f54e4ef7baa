// Package cli makes mien's programs treat their command lines alike.
package cli

import (
	"os"

	"github.com/alecthomas/kong"

	"mien/internal/api"
)

// ExitUsage is the exit status of a wrong command line or a bad input file.
const ExitUsage = 2

// Parse fills grammar from the command line, or exits.
func Parse(grammar any, name, description string, options ...kong.Option) *kong.Context {
	parser := kong.Must(grammar, append(options, kong.Name(name), kong.Description(description),
		kong.Vars{"version": api.Version}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))...)
	context, err := parser.Parse(os.Args[1:])
	if err != nil {
		parser.Errorf("%s; see %s --help", err, name)
		os.Exit(ExitUsage)
	}
	return context
}
