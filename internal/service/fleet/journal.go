package fleet

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
)

// A journal holds the tombstones of removals at this door until the ledger has saved them.
// Each is the name of an empty file, for which even a full disk has room. It is safe for concurrent use.
type journal struct {
	dir string
	// added is told of a removal. It holds one, and is never closed.
	added chan struct{}

	mu      sync.Mutex
	entries map[tombstone]int64 // and when, in Unix time
}

type tombstone struct{ name, id string }

const journalPrefix = "removed"

func openJournal(dir string) *journal {
	j := &journal{dir: dir, added: make(chan struct{}, 1), entries: map[tombstone]int64{}}
	found, _ := os.ReadDir(dir) // the ledger lies there too, and reports the fault
	for _, file := range found {
		if fields := strings.SplitN(file.Name(), " ", 4); len(fields) == 4 && fields[0] == journalPrefix {
			when, timeErr := strconv.ParseInt(fields[1], 10, 64)
			if id, err := url.PathUnescape(fields[2]); err == nil && timeErr == nil {
				j.entries[tombstone{fields[3], id}] = when
			}
		}
	}
	return j
}

func (j *journal) path(t tombstone, when int64) string {
	return filepath.Join(j.dir, fmt.Sprintf("%s %d %s %s", journalPrefix, when, url.PathEscape(t.id), t.name))
}

// add keeps the tombstones in memory even if they cannot be stored.
func (j *journal) add(name string, ids []string, when int64) (err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, id := range ids {
		t := tombstone{name, id}
		j.entries[t] = when
		err = errors.Join(err, touch(j.path(t, when)))
	}
	return err
}

func (j *journal) has(name, id string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	_, has := j.entries[tombstone{name, id}]
	return has
}

func (j *journal) all() map[tombstone]int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.entries)
}

func (j *journal) drop(saved map[tombstone]int64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for t, when := range saved {
		delete(j.entries, t)
		_ = os.Remove(j.path(t, when)) // one that stays only repeats the ledger
	}
}

// touch makes an empty file, durably.
func touch(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return errors.Join(file.Sync(), dir.Sync())
}
