package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"text/tabwriter"

	"golang.org/x/term"

	"mien/api"
)

// A console prints results to standard output, and guidance to standard error.
type console struct {
	json     bool
	terminal bool // on which each prompt replaces the last

	mu      sync.Mutex
	shown   api.Prompt // the last
	picture string     // the lines below it
}

func newConsole(json bool) *console {
	return &console{json: json, terminal: term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb"}
}

// attended reports whether somebody sits at a terminal with room for a picture.
func (c *console) attended() bool {
	columns, rows, _ := term.GetSize(int(os.Stderr.Fd()))
	return c.terminal && !c.json && term.IsTerminal(int(os.Stdin.Fd())) && columns > previewColumns && rows > previewRows
}

func (c *console) prompt(p api.Prompt) {
	c.mu.Lock()
	defer c.mu.Unlock()
	isNew := p.Text != c.shown.Text
	if c.shown = p; c.terminal {
		c.redraw()
	} else if isNew {
		fmt.Fprintln(os.Stderr, p.Text)
	}
}

func (c *console) showPicture(lines string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if lines != c.picture {
		c.picture = lines
		c.redraw()
	}
}

// redraw leaves the cursor on the prompt's line, and nothing below the picture.
func (c *console) redraw() {
	const eraseLine, eraseBelow, up = "\r\x1b[K", "\x1b[J", "\x1b[A"
	fmt.Fprint(os.Stderr, eraseLine, bar(c.shown.Progress), c.shown.Text, c.picture, eraseBelow, strings.Repeat(up, strings.Count(c.picture, "\n")))
}

func bar(progress float64) string {
	const width = 16
	if progress == 0 {
		return ""
	}
	done := int(min(progress, 1) * width)
	return "[" + strings.Repeat("#", done) + strings.Repeat(".", width-done) + "] "
}

// endPrompts returns the last.
func (c *console) endPrompts() string {
	last := c.shown.Text
	if c.terminal && last != "" {
		c.prompt(api.Prompt{})
	}
	return last
}

// print writes value as JSON, or else lets text write columns that are parted by tabs.
func (c *console) print(value any, text func(w io.Writer)) error {
	c.endPrompts()
	if c.json {
		return json.NewEncoder(os.Stdout).Encode(value)
	}
	buffer := bufio.NewWriter(os.Stdout)
	columns := tabwriter.NewWriter(buffer, 0, 0, 2, ' ', 0)
	text(columns)
	return errors.Join(columns.Flush(), buffer.Flush())
}

// fail reports an error, and returns the exit status for it.
func (c *console) fail(err error) int {
	failure, ok := errors.AsType[*api.Error](err)
	if !ok {
		failure = &api.Error{Message: err.Error(), Status: http.StatusServiceUnavailable}
	}
	_ = c.print(failure, func(io.Writer) {})
	fmt.Fprintln(os.Stderr, "mien:", failure.Message)
	if errors.Is(err, api.ErrNoDaemon) {
		fmt.Fprintln(os.Stderr, "Is miend running? Try: systemctl status mien")
	}
	return exitStatus(failure)
}
