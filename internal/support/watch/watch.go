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

// Next waits for a burst of changes. Those that come while the caller deals
// with it make up the next one, so none is lost. It returns false when the
// context has ended.
func (f *Folders) Next(ctx context.Context) (changes Changes, ok bool) {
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
