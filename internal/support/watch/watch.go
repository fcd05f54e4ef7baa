// Package watch reports changes in folders, a burst at a time.
package watch

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A burst is reported once it has been quiet for settle, so that a file is not
// read half written, but no later than maxDelay after it began.
const (
	settle   = 25 * time.Millisecond
	maxDelay = 400 * time.Millisecond
)

// Changes are the paths that changed. Lost means that there may be others.
type Changes struct {
	Paths map[string]bool
	Lost  bool
}

// Has reports whether a path may have changed.
func (c Changes) Has(path string) bool { return c.Lost || c.Paths[path] }

// Folders watches folders, since a rename would end a watch on a file.
type Folders struct{ watcher *fsnotify.Watcher }

// New returns Folders that watch nothing yet.
func New() (*Folders, error) {
	watcher, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, fmt.Errorf("files cannot be watched: %w", err)
	}
	return &Folders{watcher}, nil
}

// Add watches the folder that is now at a path.
func (f *Folders) Add(dir string) error { return f.watcher.Add(dir) }

// Close ends all watches.
func (f *Folders) Close() error { return f.watcher.Close() }

// Each passes on each burst of changes, until the context ends. Those that come
// while apply deals with one make up the next, so none is lost.
func (f *Folders) Each(ctx context.Context, apply func(Changes)) {
	for changes, ok := f.next(ctx); ok; changes, ok = f.next(ctx) {
		apply(changes)
	}
}

func (f *Folders) next(ctx context.Context) (changes Changes, ok bool) {
	changes.Paths = map[string]bool{}
	var quiet, overdue <-chan time.Time
	for {
		select {
		case event := <-f.watcher.Events:
			changes.Paths[event.Name] = true
		case err := <-f.watcher.Errors:
			slog.Warn("File changes were missed; reading everything again", "error", err)
			changes.Lost = true
		case <-quiet:
			return changes, true
		case <-overdue:
			return changes, true
		case <-ctx.Done():
			return changes, false
		}
		if quiet = time.After(settle); overdue == nil {
			overdue = time.After(maxDelay)
		}
	}
}
