package api

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"
)

const maxNameBytes = 128

// CleanName returns a name in its one spelling, or why it cannot be anybody's.
// It allows all that may be stored. What is new must pass CheckNewName too.
func CleanName(name string) (string, error) {
	name = norm.NFC.String(name)
	forbidden := func(r rune) bool {
		return !unicode.IsPrint(r) && !unicode.Is(unicode.Join_Control, r) || r == '/' || r == '\\'
	}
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

// CheckNewName refuses a clean name that could pass for another by a character
// that does not show. It follows RFC 8265, which allows a joiner where a script needs one.
func CheckNewName(name string) error {
	if _, err := precis.OpaqueString.String(name); err != nil {
		return fmt.Errorf("the name %+q has an invisible character, or one that is out of place", name)
	}
	return nil
}
