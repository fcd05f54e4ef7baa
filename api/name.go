package api

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxNameBytes = 128

// CleanName returns a person's name in its one spelling, or why it cannot be a name.
func CleanName(name string) (string, error) {
	name = norm.NFC.String(name)
	forbidden := func(r rune) bool { return !unicode.IsPrint(r) || r == '/' || r == '\\' }
	switch {
	case name == "" || len(name) > maxNameBytes:
		return "", fmt.Errorf("a name has 1 to %d bytes, and this one has %d", maxNameBytes, len(name))
	case !utf8.ValidString(name) || strings.ContainsFunc(name, forbidden):
		return "", fmt.Errorf("the name %q has a slash or an invisible character", name)
	case strings.ContainsAny(name[:1], ".-@ ") || strings.HasSuffix(name, " "):
		return "", fmt.Errorf("the name %q starts with one of . - @, or has a space at an end", name)
	}
	return name, nil
}
