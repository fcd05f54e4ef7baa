package main

import (
	"cmp"
	"fmt"
	"strconv"

	"mien/api"
)

type attributeFlags struct {
	Groups       *string      `placeholder:"A,B" help:"Put the person in just these groups. An empty value means none."`
	Badge        *string      `placeholder:"NUMBER" help:"The number on their card. An empty value takes it away."`
	Starts       *string      `placeholder:"WHEN" help:"The first day on which the record grants, as 2030-01-01; or '2030-01-01 08:00'; or now."`
	Expires      *string      `placeholder:"WHEN" help:"The last day on which the record grants, as 2030-12-31; or '2030-12-31 18:00'; or never."`
	SuspendUntil *string      `placeholder:"WHEN" help:"Grant nothing before this day or time; now ends a suspension."`
	Entries      *string      `placeholder:"N" help:"Open a door only so many more times; or unlimited."`
	Liveness     api.Liveness `enum:"challenge,passive," default:"" placeholder:"challenge|passive" help:"passive exempts somebody who cannot turn their head from the challenge, at doors."`
	Consent      string       `placeholder:"HOW" help:"Note that the person has agreed, and how, as in 'signed form'."`
}

// Validate refuses an empty time, which the API would take for none given.
func (f attributeFlags) Validate() (err error) {
	for _, start := range []*string{f.Starts, f.SuspendUntil} {
		if start != nil && err == nil {
			_, err = api.ParseStart(*start)
		}
	}
	if f.Expires != nil && err == nil {
		_, err = api.ParseExpiry(*f.Expires)
	}
	_, badEntries := f.entries()
	return cmp.Or(err, badEntries)
}

func (f attributeFlags) entries() (*int, error) {
	if f.Entries == nil {
		return nil, nil
	} else if *f.Entries == "unlimited" {
		return new(-1), nil
	}
	count, err := strconv.ParseUint(*f.Entries, 10, 31)
	if err != nil {
		return nil, fmt.Errorf("--entries is a number or unlimited, not %q", *f.Entries)
	}
	return new(int(count)), nil
}

func (f attributeFlags) attributes() api.Attributes {
	text := func(flag *string) string { return *cmp.Or(flag, new(string)) }
	a := api.Attributes{Badge: f.Badge, Starts: text(f.Starts), Expires: text(f.Expires), SuspendedUntil: text(f.SuspendUntil), ConsentHow: f.Consent}
	if a.Entries, _ = f.entries(); f.Liveness != "" {
		a.Passive = new(f.Liveness == api.Passive)
	}
	if f.Groups != nil {
		a.Groups = api.SplitGroups(*f.Groups)
	}
	return a
}
