package api_test

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestNamesHaveOneSpelling(t *testing.T) {
	for given, want := range map[string]string{"alice": "alice", "Alice O'Example": "Alice O'Example", "Zoe\u0308": "Zo\u00eb", "名前": "名前", "a.b@example": "a.b@example"} {
		fixture.Equal(t, given, fixture.Must(api.CleanName(given)), want)
	}
}

func TestWhatCannotBeAName(t *testing.T) {
	for _, name := range []string{"", ".", "..", "../a", "a/b", `a\b`, "-a", "@staff", " a", "a ", "a\n", "a\x00", "a\u202eb", "a\u00a0b", "\xff", strings.Repeat("é", 65)} {
		if _, err := api.CleanName(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func TestCleanNameIsAStableVisibleFileName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name, err := api.CleanName(rapid.String().Draw(t, "name"))
		if err != nil {
			return
		}
		if again, _ := api.CleanName(name); again != name || filepath.Base(name) != name || name[0] == '.' {
			t.Fatalf("%q was accepted, and then became %q", name, again)
		}
	})
}
