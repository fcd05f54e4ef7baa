package enroll

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"mien/internal/support/files"
)

const removalsFormat = 1

// Removals are the records that a command has removed, so that no backup brings them back unasked.
type Removals struct {
	Format int      `json:"format"`
	IDs    []string `json:"ids,omitempty"`
	// Unreadable holds when a record without a readable id was removed, by the hash of its name.
	Unreadable map[string]time.Time `json:"unreadable,omitempty"`
}

func nameHash(name string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(name))) }

// Removals reads them from their file.
func (g *Gallery) Removals() (*Removals, error) {
	r := &Removals{Format: removalsFormat, Unreadable: map[string]time.Time{}}
	if err := files.ReadJSON(g.removalsFile, removalsFormat, r); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r, nil
}

// Include reports whether a record is among them.
func (r *Removals) Include(name string, record *Record) bool {
	removed, byName := r.Unreadable[nameHash(name)]
	return slices.Contains(r.IDs, record.ID) || byName && record.CreatedAt.Before(removed)
}

// noteRemoval takes nil for a record that could not be read.
func (g *Gallery) noteRemoval(name string, record *Record) error {
	r, err := g.Removals()
	if err != nil {
		return err
	}
	if record == nil {
		r.Unreadable[nameHash(name)] = time.Now()
	} else {
		r.IDs = append(r.IDs, record.ID)
	}
	return files.WriteJSON(g.removalsFile, r)
}
