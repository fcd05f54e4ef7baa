package api

import (
	"context"
	"net/http"
	"time"
)

// A Right is one kind of call that a Token may make.
type Right string

// The rights.
const (
	MayVerify  Right = "verify" // anybody, at a camera or a door, which opens for a grant
	MayCommand Right = "doors"  // see the doors' states, and give them commands
	MayReadLog Right = "log"
)

// Rights lists them all.
var Rights = []Right{MayVerify, MayCommand, MayReadLog}

// A Token lets a program make some calls without being an administrator. It lasts until it is revoked.
type Token struct {
	Name      string    `json:"name"`
	Rights    []Right   `json:"rights"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	CreatedBy string    `json:"created_by,omitempty"`
	// Secret is only in the reply that makes the token. It goes into the header "Authorization: Bearer".
	Secret string `json:"secret,omitempty"`
}

// AddToken makes a token of a name and some rights.
func (c *Client) AddToken(ctx context.Context, name string, rights ...Right) (Token, error) {
	return post[Token](ctx, c, "tokens", Token{Name: name, Rights: rights}, nil)
}

// Tokens lists them, by name.
func (c *Client) Tokens(ctx context.Context) ([]Token, error) {
	return call[[]Token](ctx, c, http.MethodGet, "tokens", body{})
}

// RevokeToken ends a token, and the calls that it has under way.
func (c *Client) RevokeToken(ctx context.Context, name string) (Token, error) {
	return call[Token](ctx, c, http.MethodDelete, "tokens/"+escape(name), body{})
}
