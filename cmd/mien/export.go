package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"mien/api"
	"mien/internal/support/files"
)

type exportCommand struct {
	Name string `arg:"" help:"Whose data."`
	Out  string `placeholder:"FILE" help:"Where to write it (default: NAME.zip)."`
}

func (c *exportCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	dossier, err := client.Dossier(ctx, c.Name)
	if err != nil {
		return err
	}
	events, err := readLog(ctx, client, api.LogQuery{Person: c.Name})
	if err != nil {
		return err
	}
	path := cmp.Or(c.Out, dossier.Person.Name+".zip")
	if err := files.Create(path, archive(dossier, events)); errors.Is(err, fs.ErrExist) || errors.Is(err, files.ErrChanged) {
		return api.Invalid(fmt.Errorf("%s is there already; name another file with --out", path))
	} else if err != nil {
		return api.Invalid(err)
	}
	return out.print(dossier.Person, func(w io.Writer) {
		fmt.Fprintf(w, "wrote %s (faces: %d, events: %d)\n", path, len(dossier.Faces), len(events))
	})
}

// archive writes to memory, which cannot fail.
func archive(dossier api.Dossier, events []api.Event) []byte {
	var whole bytes.Buffer
	parts := zip.NewWriter(&whole)
	part := func(name string) io.Writer {
		w, _ := parts.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		return w
	}
	describePerson(part("person.txt"), dossier.Person)
	_ = writeEvents(part("events.csv"), events)
	for i, face := range dossier.Faces {
		_, _ = part(fmt.Sprintf("face-%02d.jpg", i+1)).Write(face)
	}
	_ = parts.Close()
	return whole.Bytes()
}

func describePerson(w io.Writer, p api.Person) {
	consent := "none is recorded"
	if p.Consent != nil {
		consent = fmt.Sprintf("given at %s, %s, through %s", api.Date(p.Consent.At), p.Consent.How, p.Consent.By)
	}
	for _, line := range [][2]string{
		{"Name", p.Name}, {"Member's id", p.Member}, {"Badge", p.Badge}, {"Groups", strings.Join(p.Groups, ", ")},
		{"Enrolled", api.Date(p.CreatedAt) + ", by " + p.CreatedBy}, {"Consent", consent},
		{"Starts", cmp.Or(p.FirstDay, "at enrolment")}, {"Expires", cmp.Or(p.LastDay, "never")}, {"Other terms", strings.Join(p.Terms(), "; ")},
		{"May log in", yesOrNo[p.Login]},
	} {
		fmt.Fprintf(w, "%s: %s\n", line[0], cmp.Or(line[1], "none"))
	}
	fmt.Fprint(w, `
The pictures beside this file are all that are stored of the face. mien also keeps measurements
that it works out from them, by which it recognises the face. events.csv has each event of this
machine's log that concerns the person.
`)
}
