package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"mien/api"
)

type tokenCommand struct {
	Add    tokenAddCommand    `cmd:"" help:"Make a token, and print its secret this once."`
	List   tokenListCommand   `cmd:"" help:"List the tokens."`
	Revoke tokenRevokeCommand `cmd:"" help:"End a token."`
}

type tokenAddCommand struct {
	Name string      `arg:"" help:"What the log will call its program."`
	May  []api.Right `required:"" placeholder:"verify,doors,log" help:"Its rights: to verify people, which opens a door for them; to command doors; to read the log."`
}

func (c *tokenAddCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	token, err := client.AddToken(ctx, c.Name, c.May...)
	if err != nil {
		return err
	}
	return out.print(token, func(w io.Writer) {
		fmt.Fprintln(os.Stderr, "This is the secret of", token.Name+". It cannot be shown again.")
		fmt.Fprintln(w, token.Secret)
	})
}

type tokenListCommand struct{}

func (*tokenListCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	tokens, err := client.Tokens(ctx)
	if err != nil {
		return err
	}
	return out.print(tokens, func(w io.Writer) {
		fmt.Fprintln(w, "NAME\tMAY\tMADE\tBY")
		for _, t := range tokens {
			fmt.Fprintf(w, "%s\t%s\t%s\t%s\n", t.Name, t.Rights, api.Date(t.CreatedAt), t.CreatedBy)
		}
	})
}

type tokenRevokeCommand struct {
	Name string `arg:"" help:"Which token."`
}

func (c *tokenRevokeCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	token, err := client.RevokeToken(ctx, c.Name)
	if err != nil {
		return err
	}
	return out.print(token, func(w io.Writer) { fmt.Fprintln(w, "revoked", token.Name) })
}
