package enroll

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"mien/capture"
	"mien/enroll/background"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// A Gallery is the folder of records, and the roster that mirrors it. It is
// safe for concurrent use.
type Gallery struct {
	store        store
	index        index
	recogniser   capture.Recogniser
	removalsFile string
	// subsets holds the last one of each name, since they are slow to make.
	subsets sync.Map

	changing sync.Mutex // held while records or the roster change; readers never wait
	roster   atomic.Pointer[Roster]
	changed  chan struct{} // holds one, and is never closed
}

// OpenGallery opens the gallery in a state folder.
func OpenGallery(stateDir string, vault *Vault, recogniser capture.Recogniser) (*Gallery, error) {
	g := &Gallery{
		store:        store{filepath.Join(stateDir, PeopleDir), vault},
		index:        index{filepath.Join(stateDir, "index"), vault},
		recogniser:   recogniser,
		removalsFile: filepath.Join(stateDir, "removed.json"),
		changed:      make(chan struct{}, 1),
	}
	if err := errors.Join(os.MkdirAll(g.store.dir, 0o700), os.MkdirAll(g.index.dir, 0o700)); err != nil {
		return nil, err
	}
	g.store.sweep()
	saved := g.index.load()
	g.roster.Store(&saved)
	return g, g.Rescan()
}

// Roster returns everybody, as of now.
func (g *Gallery) Roster() Roster { return *g.roster.Load() }

// A Version is equal to an earlier one only if the roster has not changed since.
type Version *Roster

// Version returns the present one.
func (g *Gallery) Version() Version { return g.roster.Load() }

// Changed wakes one reader after the roster has changed.
func (g *Gallery) Changed() <-chan struct{} { return g.changed }

// Profile reads a person's record, and prepares it for the given model. If any faces are named, only they count.
func (g *Gallery) Profile(name string, model *background.Model, faces ...Digest) (*Profile, error) {
	record, _, err := g.store.read(name)
	if err != nil {
		return nil, err
	} else if len(faces) > 0 {
		return g.subsetProfile(name, record, faces, model)
	}
	return Models{g.recogniser, model}.Profile(name, record)
}

// Confirm checks in the file itself that a profile's record still stands, so
// that a revocation holds from the instant of deletion. It returns the profile
// with its present groups and terms.
func (g *Gallery) Confirm(p Profile) (*Profile, error) {
	record, _, err := g.store.read(p.Name)
	switch {
	case err != nil:
		return nil, err
	case record.ID != p.ID:
		return nil, ErrNotEnrolled
	}
	p.Details = record.Details
	return &p, nil
}

// Rescan brings the whole roster up to date with the folder.
func (g *Gallery) Rescan() error {
	names, err := g.store.names()
	for _, entry := range g.Roster() {
		names = append(names, entry.Name)
	}
	slices.Sort(names)
	g.Reload(slices.Compact(names)...)
	return err
}

// Reload brings some people's entries up to date with their files.
func (g *Gallery) Reload(names ...string) {
	g.changing.Lock()
	defer g.changing.Unlock()
	g.reload(names...)
}

func (g *Gallery) reload(names ...string) {
	roster, changes := g.Roster(), map[string]*Entry{}
	batches := slices.Collect(slices.Chunk(names, 256))
	entries := slices.Concat(parallel.Map(batches, func(_ int, batch []string) (entries []*Entry) {
		for _, name := range batch {
			entries = append(entries, g.entry(name, roster.Find(name)))
		}
		return entries
	})...)
	for i, entry := range entries {
		if entry != roster.Find(names[i]) {
			changes[names[i]] = entry
		}
		if entry == nil {
			g.subsets.Delete(names[i])
		}
	}
	g.change(changes)
}

// change puts entries in the roster. Nil removes one.
func (g *Gallery) change(changes map[string]*Entry) {
	if len(changes) == 0 {
		return
	}
	roster := g.Roster().with(changes)
	g.roster.Store(&roster)
	parallel.Wake(g.changed)
	if err := g.index.save(roster, changes); err != nil {
		slog.Warn("The index cannot be saved; the next start will be slower", "error", err)
	}
}

// entry returns known if that still describes the person's file, and nil if there is no file.
func (g *Gallery) entry(name string, known *Entry) *Entry {
	if info, err := os.Stat(g.store.path(name)); err == nil && known != nil &&
		known.Stamp == files.StampOf(info) && known.Embedder == g.recogniser.Bundle().Fingerprint {
		return known
	}
	record, stamp, err := g.store.read(name)
	switch {
	case errors.Is(err, ErrNotEnrolled):
		return nil
	case err != nil:
		slog.Error("A record is unreadable; its person is denied", "person", name, "error", err)
		return &Entry{Name: name, Fault: err}
	}
	entry := NewEntry(name, record)
	if entry.Stamp = stamp; !record.embedded(g.recogniser) { // which Rebuild mends, so that a start does not wait
		entry.Embedding, entry.Embedder = nil, ""
	}
	return entry
}
