package enroll

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"mien/internal/support/files"
)

// OpenVault uses the key in a file. It makes a missing one, unless the state
// folder holds records: those need the key that was lost.
func OpenVault(keyFile, stateDir string) (*Vault, error) {
	key, err := files.Read(keyFile, 1<<10)
	if errors.Is(err, fs.ErrNotExist) {
		key, err = createKey(keyFile, stateDir)
	}
	if err != nil {
		return nil, err
	}
	vault, err := NewVault(key)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", keyFile, err)
	}
	return vault, nil
}

func createKey(keyFile, stateDir string) ([]byte, error) {
	people := filepath.Join(stateDir, PeopleDir)
	if names, _ := (&store{dir: people}).names(); len(names) > 0 {
		return nil, fmt.Errorf("the key %s is missing, and the records in %s need it: put it back, or move them away to start afresh; a door in a fleet then fetches them again", keyFile, people)
	}
	key := make([]byte, KeySize)
	_, _ = rand.Read(key) // it never fails
	return key, files.Write(keyFile, key)
}
