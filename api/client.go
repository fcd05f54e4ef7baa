package api

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// ErrNoDaemon wraps every failure to get a whole answer.
var ErrNoDaemon = errors.New("no answer from the daemon")

// A Client calls a daemon.
type Client struct {
	http http.Client
	// OnPrompt, if set, gets the prompts of attempts and enrolments.
	OnPrompt func(Prompt)
	// Token, if set, is the secret of a token, whose rights then count in place of the account's.
	Token string
}

// NewClient returns a client of the daemon at a socket.
func NewClient(socket string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	return &Client{http: http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}}
}

// Verify checks a claim, at a camera or else on the given files.
func (c *Client) Verify(ctx context.Context, a AttemptRequest, files ...string) (Verdict, error) {
	return post[Verdict](ctx, c, "verify", a, files)
}

// Identify asks who is at a camera, or else in the given files.
func (c *Client) Identify(ctx context.Context, a AttemptRequest, files ...string) (Verdict, error) {
	return post[Verdict](ctx, c, "identify", a, files)
}

// Enroll enrols from a camera, or else from the given files.
func (c *Client) Enroll(ctx context.Context, e EnrollRequest, files ...string) (Person, error) {
	return post[Person](ctx, c, "enroll", e, files)
}

// Unlock lifts a lock.
func (c *Client) Unlock(ctx context.Context, t Target) (Target, error) {
	return post[Target](ctx, c, "unlock", t, nil)
}

// People lists everybody.
func (c *Client) People(ctx context.Context) ([]Person, error) {
	return call[[]Person](ctx, c, http.MethodGet, "people", body{})
}

// Remove deletes a person.
func (c *Client) Remove(ctx context.Context, name string) (Person, error) {
	return call[Person](ctx, c, http.MethodDelete, pathOf(name), body{})
}

func pathOf(name string) string { return "people/" + escape(name) }

// escape takes dots too, or a name such as ".." would change the URL.
func escape(name string) string { return strings.ReplaceAll(url.PathEscape(name), ".", "%2E") }

// Update changes a person, but not their faces.
func (c *Client) Update(ctx context.Context, name string, a UpdateRequest) (Person, error) {
	return post[Person](ctx, c, pathOf(name), a, nil)
}

// Dossier returns what is held on a person.
func (c *Client) Dossier(ctx context.Context, name string) (Dossier, error) {
	return call[Dossier](ctx, c, http.MethodGet, pathOf(name), body{})
}

// Backup passes on each line of a backup.
func (c *Client) Backup(ctx context.Context, handle func(BackupLine) error) error {
	return follow(ctx, c, "backup", func(line BackupLine) (bool, error) { return line.End, handle(line) })
}

// Restore sends the lines of a backup. Of those who have been removed, it brings back only the named ones.
func (c *Client) Restore(ctx context.Context, lines io.Reader, removed ...string) (RestoreResult, error) {
	return call[RestoreResult](ctx, c, http.MethodPost, "restore?"+url.Values{"removed": removed}.Encode(), body{lines, Stream})
}

// NewLink returns a credential for the web page.
func (c *Client) NewLink(ctx context.Context, request LinkRequest) (Link, error) {
	return post[Link](ctx, c, "links", request, nil)
}

// Invite returns a link with which a person sends their own face, to be approved.
func (c *Client) Invite(ctx context.Context, name string) (Link, error) {
	return post[Link](ctx, c, "invitations", LinkRequest{Role: Joiner, Person: name}, nil)
}

// RevokeLinks ends all credentials of the web page.
func (c *Client) RevokeLinks(ctx context.Context) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, "links", body{})
	return err
}

// LeaveFleet lets a door whose config no longer has a fleet decide alone.
func (c *Client) LeaveFleet(ctx context.Context) error {
	_, err := call[struct{}](ctx, c, http.MethodPost, "fleet/leave", body{})
	return err
}

// DoorStates describes the doors.
func (c *Client) DoorStates(ctx context.Context) ([]DoorState, error) {
	return call[[]DoorState](ctx, c, http.MethodGet, "doors/states", body{})
}

// CommandDoor gives a command, and returns the states of the doors that it was for.
func (c *Client) CommandDoor(ctx context.Context, command DoorCommand) ([]DoorState, error) {
	return post[[]DoorState](ctx, c, "doors/command", command, nil)
}

// CheckDoor asks whether a door would let a person in. It opens nothing.
func (c *Client) CheckDoor(ctx context.Context, question DoorQuestion) (DoorAnswer, error) {
	return post[DoorAnswer](ctx, c, "doors/check", question, nil)
}

// PairDoor lets a door's OSDP panel set its key.
func (c *Client) PairDoor(ctx context.Context, door string) error {
	_, err := post[struct{}](ctx, c, "doors/pair", Pairing{door}, nil)
	return err
}

// Picture returns the next frame of a camera that is in use, as a JPEG.
func (c *Client) Picture(ctx context.Context, camera string) ([]byte, error) {
	response, err := c.send(ctx, http.MethodGet, "picture?"+url.Values{"camera": {camera}}.Encode(), body{})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// Status describes the daemon.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return call[Status](ctx, c, http.MethodGet, "status", body{})
}

// Doctor has the daemon examine its files and look through its cameras.
func (c *Client) Doctor(ctx context.Context) ([]Finding, error) {
	return call[[]Finding](ctx, c, http.MethodPost, "doctor", body{})
}

// Watch passes events on until the context ends or the daemon goes away.
func (c *Client) Watch(ctx context.Context, handle func(Event)) error {
	return follow(ctx, c, "events", func(event Event) (bool, error) {
		handle(event)
		return false, nil
	})
}

func follow[Line any](ctx context.Context, c *Client, path string, handle func(Line) (last bool, err error)) error {
	return c.exchange(ctx, http.MethodGet, path, body{}, func(text []byte) (bool, error) {
		var line Line
		if err := json.Unmarshal(text, &line); err != nil {
			return true, err
		}
		return handle(line)
	})
}

type body struct {
	io.Reader
	contentType string
}

func post[Reply any](ctx context.Context, c *Client, path string, request any, files []string) (reply Reply, err error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	content := body{bytes.NewReader(encoded), "application/json"}
	if len(files) > 0 {
		if content, err = upload(encoded, files); err != nil {
			return reply, Invalid(err)
		}
	}
	return call[Reply](ctx, c, http.MethodPost, path, content)
}

func call[Reply any](ctx context.Context, c *Client, method, path string, content body) (reply Reply, err error) {
	err = c.exchange(ctx, method, path, content, func(line []byte) (bool, error) {
		return true, json.Unmarshal(line, &reply)
	})
	return reply, err
}

// send returns the answer, whose body the caller closes. Its status is an *Error, unless it is OK.
func (c *Client) send(ctx context.Context, method, path string, content body) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://mien/v1/"+path, content.Reader)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", Stream)
	request.Header.Set("Content-Type", content.contentType)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoDaemon, errors.Unwrap(err))
	} else if response.StatusCode == http.StatusOK {
		return response, nil
	}
	defer response.Body.Close()
	failure := new(Error)
	if err := json.NewDecoder(response.Body).Decode(failure); err != nil {
		return nil, fmt.Errorf("%w: %s", ErrNoDaemon, response.Status)
	}
	return nil, failure
}

// exchange passes on each line of the answer that is neither a prompt nor an error.
func (c *Client) exchange(ctx context.Context, method, path string, content body, handle func(line []byte) (last bool, err error)) error {
	response, err := c.send(ctx, method, path, content)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// A line may be megabytes long, so its first key tells what it is, and it is parsed only once.
	for lines := bufio.NewReaderSize(response.Body, 1<<16); ; {
		line, err := lines.ReadBytes('\n')
		switch {
		case err != nil:
			return fmt.Errorf("%w: %w", ErrNoDaemon, err)
		case bytes.HasPrefix(line, []byte(`{"error":`)):
			failure := new(Error)
			return cmp.Or[error](json.Unmarshal(line, failure), failure)
		case bytes.HasPrefix(line, []byte(`{"prompt":`)):
			var aside PromptLine
			if json.Unmarshal(line, &aside) == nil && aside.Prompt != nil && c.OnPrompt != nil {
				c.OnPrompt(*aside.Prompt)
			}
		default:
			if last, err := handle(line); last || err != nil {
				return err
			}
		}
	}
}
