package camera

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"mien/config"
)

func TestMistypedURLIsNotQuoted(t *testing.T) {
	_, err := Open(config.Camera{Source: "rstp://admin:secret@127.0.0.1/stream"})
	if !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v", err)
	}
}
