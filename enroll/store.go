package enroll

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"mien/internal/support/files"
)

// PeopleDir is the folder of records, within the state folder.
const PeopleDir = "people"

const (
	extension     = ".mien"
	maxRecordSize = 2 << 20
)

// ErrNotEnrolled means that there is no record of a name.
var ErrNotEnrolled = errors.New("not enrolled")

// A store is the folder of record files. It keeps nothing in memory.
type store struct {
	dir   string
	vault *Vault
}

// NameOf returns the person whom a file in the folder of records stands for.
func NameOf(file string) (name string, isRecord bool) {
	name, isRecord = strings.CutSuffix(filepath.Base(file), extension)
	return name, isRecord && !strings.HasPrefix(name, ".") && name != ""
}

func (s *store) path(name string) string { return filepath.Join(s.dir, name+extension) }

func (s *store) names() (names []string, err error) {
	entries, err := os.ReadDir(s.dir)
	for _, entry := range entries {
		if name, ok := NameOf(entry.Name()); ok {
			names = append(names, name)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

func (s *store) read(name string) (*Record, files.Stamp, error) {
	sealed, info, err := files.ReadWithInfo(s.path(name), maxRecordSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, files.Stamp{}, fmt.Errorf("%s is %w", name, ErrNotEnrolled)
	}
	var record *Record
	if err == nil {
		record, err = s.vault.OpenRecord(name, sealed)
	} else if info, _ = os.Stat(s.path(name)); info == nil {
		return nil, files.Stamp{}, err
	}
	if err != nil {
		return nil, files.StampOf(info), fmt.Errorf("%s cannot be read: %w", s.path(name), err)
	}
	return record, files.StampOf(info), nil
}

// write stores a record in place of the one that was read with the given
// stamp, or as a new one if the stamp is zero.
func (s *store) write(name string, record *Record, was files.Stamp) error {
	sealed, err := s.vault.SealRecord(name, record)
	switch {
	case err != nil:
		return err
	case was == files.Stamp{}:
		if err := os.MkdirAll(s.dir, 0o700); err != nil {
			return err
		}
		return files.Create(s.path(name), sealed)
	default:
		return files.Replace(s.path(name), was, sealed)
	}
}

func (s *store) remove(name string) error {
	err := files.Remove(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is %w", name, ErrNotEnrolled)
	}
	return err
}

var unfinished = regexp.MustCompile(`^\..+\` + extension + `\d+$`)

// sweep deletes what a crash left of half-written records, since they hold faces.
func (s *store) sweep() {
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") && unfinished.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(s.dir, entry.Name()))
		}
	}
}
