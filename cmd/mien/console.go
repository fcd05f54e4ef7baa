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
	"text/tabwriter"

	"golang.org/x/term"

	"mien/api"
)

// A console prints results to standard output, and guidance to standard error.
type console struct {
	json     bool
	terminal bool   // on which each prompt replaces the last
	shown    string // the last prompt
}

func newConsole(json bool) *console {
	return &console{json: json, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
}

const eraseLine = "\r\x1b[K"

func (c *console) prompt(p api.Prompt) {
	switch {
	case c.terminal:
		fmt.Fprint(os.Stderr, eraseLine, bar(p.Progress), p.Text)
	case p.Text != c.shown:
		fmt.Fprintln(os.Stderr, p.Text)
	}
	c.shown = p.Text
}

func bar(progress float64) string {
	const width = 16
	if progress == 0 {
		return ""
	}
	done := int(min(progress, 1) * width)
	return "[" + strings.Repeat("#", done) + strings.Repeat(".", width-done) + "] "
}

func (c *console) endPrompts() {
	if c.terminal && c.shown != "" {
		fmt.Fprint(os.Stderr, eraseLine)
	}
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
