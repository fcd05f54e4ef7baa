package api

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// A LockerChoice says whether an account's screen lockers take its face with passive liveness.
type LockerChoice struct {
	Account string `json:"account"`
	Passive bool   `json:"passive"`
}

// SetLockers makes that choice. It is for root.
func (c *Client) SetLockers(ctx context.Context, choice LockerChoice) (LockerChoice, error) {
	return post[LockerChoice](ctx, c, "login/lockers", choice, nil)
}

// Login makes the call that the PAM module makes, and reports whether the face would have logged in.
func (c *Client) Login(ctx context.Context, account, service string) (granted bool, err error) {
	response, err := c.send(ctx, http.MethodPost, "login?"+url.Values{"account": {account}, "service": {service}}.Encode(), body{})
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		switch word, text, _ := strings.Cut(lines.Text(), " "); word {
		case "":
		case "tell", "ask":
			if c.OnPrompt != nil {
				c.OnPrompt(Prompt{Text: text})
			}
		default:
			return word == "granted", nil
		}
	}
	return false, fmt.Errorf("%w: it hung up", ErrNoDaemon)
}
