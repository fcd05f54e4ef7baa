package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"mien/api"
)

type setCommand struct {
	Name           string `arg:"" help:"Whom to change."`
	attributeFlags `embed:""`
	Rename         string `placeholder:"NAME" help:"Give the person another name. Rules that name them must be changed by hand."`
	NoLogin        bool   `help:"Take the right to log in away."`
}

func (c *setCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	if c.attributeFlags == (attributeFlags{}) && !c.NoLogin && c.Rename == "" {
		return api.Invalid(errors.New("there is nothing to change: mien set --help lists what can be"))
	}
	person, err := client.Update(ctx, c.Name, api.UpdateRequest{Attributes: c.attributes(), EndLogin: c.NoLogin, Rename: c.Rename})
	if err != nil {
		return err
	}
	return out.print(person, func(w io.Writer) { fmt.Fprintf(w, "%s (%s)\n", person.Name, person.Summary()) })
}

type removeCommand struct {
	Name string `arg:"" help:"Whom to delete."`
}

func (c *removeCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	person, err := client.Remove(ctx, c.Name)
	if err != nil {
		return err
	}
	return out.print(person, func(w io.Writer) { fmt.Fprintln(w, "removed", person.Name) })
}
