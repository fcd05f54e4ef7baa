package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"mien/api"
	"mien/internal/members"
)

// lastEvents is how many are shown if nothing picks any.
const lastEvents = 100

type logCommand struct {
	Since  string     `placeholder:"WHEN" help:"From this day, as 2030-12-01, or from '2030-12-01 08:00'."`
	Until  string     `placeholder:"WHEN" help:"Up to and including this day, or up to a time."`
	Door   string     `placeholder:"NAME" help:"Only at this door."`
	Person string     `placeholder:"NAME" help:"Only of this person."`
	Result api.Result `enum:"granted,denied,unavailable," default:"" placeholder:"granted|denied|unavailable" help:"Only the verdicts with this result."`
	CSV    bool       `name:"csv" help:"Write a table for a spreadsheet."`
}

func (*logCommand) Help() string { return "Without any option it shows the last 100 events." }

func (c *logCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	query := api.LogQuery{Since: c.Since, Until: c.Until, Door: c.Door, Person: c.Person, Result: c.Result}
	if *c == (logCommand{}) {
		query.Limit = lastEvents
	}
	events, err := readLog(ctx, client, query)
	if err != nil {
		return err
	} else if c.CSV {
		return writeEvents(os.Stdout, events)
	}
	return out.print(events, func(w io.Writer) {
		for _, e := range events {
			fmt.Fprintln(w, e.Time.Local().Format(time.DateTime), strings.Map(visible, describeEvent(e)))
		}
	})
}

// visible keeps a text from another machine from steering the terminal.
func visible(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

// readLog returns the oldest first. It reads every page, unless the query has a limit.
func readLog(ctx context.Context, client *api.Client, query api.LogQuery) ([]api.Event, error) {
	events, all := []api.Event{}, query.Limit == 0
	if all {
		query.Limit = api.MaxLogPage
	}
	for {
		page, err := client.Log(ctx, query)
		if events, query.Before = append(events, page.Events...), page.Next; err != nil || !all || page.Next == "" {
			slices.Reverse(events)
			return events, err
		}
	}
}

func writeEvents(w io.Writer, events []api.Event) error {
	rows := [][]string{{"time", "event", "person", "machine", "door", "camera", "result", "reason", "by", "description"}}
	for _, e := range events {
		verdict := new(api.Verdict)
		if e.Verdict != nil {
			verdict = e.Verdict
		}
		rows = append(rows, []string{
			e.Time.Local().Format(time.RFC3339), string(e.Kind), e.Person, e.Node, e.Door, e.Camera, string(verdict.Result), string(verdict.Reason), e.By, describeEvent(e),
		})
	}
	return members.WriteCSV(w, rows)
}
