package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"mien/api"
	"mien/internal/members"
)

type listCommand struct {
	CSV bool `name:"csv" help:"Write the columns that mien import reads."`
}

var yesOrNo = map[bool]string{false: "no", true: "yes"}

func (c *listCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	people, err := client.People(ctx)
	if err != nil {
		return err
	} else if c.CSV {
		return writeMembers(people)
	}
	return out.print(people, func(w io.Writer) {
		if len(people) == 0 {
			fmt.Fprintln(w, "Nobody is enrolled yet. Try: sudo mien enroll")
			return
		}
		fmt.Fprintln(w, "NAME\tFACES\tENROLLED\tBY\tEXPIRES\tLOGIN\tGROUPS\tAT DOORS")
		for _, p := range people {
			if p.Fault != "" {
				fmt.Fprintf(w, "%q\t-\t-\t-\tunreadable: see mien status\n", p.Name)
				continue
			}
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%s\t%s\t%s\t%s\n", p.Name, p.Faces, api.Date(p.CreatedAt), p.CreatedBy, cmp.Or(p.LastDay, "never"),
				yesOrNo[p.Login], strings.Join(p.Groups, ","), strings.Join(p.Terms(), "; "))
		}
	})
}

func writeMembers(people []api.Person) error {
	rows := [][]string{members.Columns}
	for _, p := range people {
		if p.Fault != "" { // its empty cells would wipe the record once that is mended
			return fmt.Errorf("%s; mend that first, or the list would be wrong", p.Fault)
		}
		rows = append(rows, []string{p.Name, p.Member, strings.Join(p.Groups, ","), p.Badge, p.FirstDay, p.LastDay, ""})
	}
	return members.WriteCSV(os.Stdout, rows)
}
