// Package cli makes mien's programs treat their command lines alike.
package cli

import (
	"fmt"
	"os"

	"github.com/alecthomas/kong"
	mangokong "github.com/alecthomas/mango-kong"
	"github.com/muesli/roff"
	"github.com/willabides/kongplete"

	"mien/api"
)

// ExitUsage is the exit status of a wrong command line or a bad input file.
const ExitUsage = 2

// Flags are those that every program has.
type Flags struct {
	Version kong.VersionFlag `help:"Print the version."`
	Man     manFlag          `help:"Print the manual page."`
}

type manFlag bool

func (manFlag) BeforeReset(app *kong.Kong) error {
	section := uint(1)
	if app.Model.Name == "miend" {
		section = 8
	}
	fmt.Println(mangokong.NewManPage(section, app.Model).Build(roff.NewDocument()))
	app.Exit(0)
	return nil
}

// Parse fills grammar from the command line, or exits. It answers a shell that asks for completions.
func Parse(grammar any, name, description string, options ...kong.Option) *kong.Context {
	parser := kong.Must(grammar, append(options, kong.Name(name), kong.Description(description),
		kong.Vars{"version": api.Version}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}))...)
	kongplete.Complete(parser)
	context, err := parser.Parse(os.Args[1:])
	if err != nil {
		parser.Errorf("%s; see %s --help", err, name)
		os.Exit(ExitUsage)
	}
	return context
}
