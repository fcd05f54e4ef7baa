package watch

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// Writers knows which files in some folders have been written to and not yet
// closed, which fsnotify does not tell. It is not for concurrent use.
type Writers struct {
	inotify int
	folders map[int32]string
	open    map[string]bool
	// writes counts those to each path.
	writes map[string]int
	// moved is whether the file that was last renamed is open.
	moved bool
}

// NewWriters returns Writers that watch nothing yet.
func NewWriters() (*Writers, error) {
	inotify, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("files cannot be watched: %w", err)
	}
	return &Writers{inotify: inotify, folders: map[int32]string{}, open: map[string]bool{}, writes: map[string]int{}}, nil
}

// Add watches the folder that is now at a path, which must hold no link.
func (w *Writers) Add(dir string) error {
	id, err := unix.InotifyAddWatch(w.inotify, dir, unix.IN_CREATE|unix.IN_MODIFY|unix.IN_CLOSE_WRITE|unix.IN_MOVE|unix.IN_DELETE)
	if err == nil {
		w.folders[int32(id)] = dir
	}
	return err
}

// Close ends all watches.
func (w *Writers) Close() error { return unix.Close(w.inotify) }

// Finished calls read, and reports whether no writer was at work on a file meanwhile.
func (w *Writers) Finished(path string, read func()) bool {
	w.catchUp()
	clear(w.writes)
	if w.open[path] {
		return false
	}
	read()
	w.catchUp()
	return w.writes[path] == 0
}

func (w *Writers) catchUp() {
	buffer := make([]byte, 1<<14)
	for size, _ := unix.Read(w.inotify, buffer); size > 0; size, _ = unix.Read(w.inotify, buffer) {
		for rest := buffer[:size]; len(rest) > 0; {
			var event unix.InotifyEvent
			header, _ := binary.Decode(rest, binary.NativeEndian, &event) // the kernel gives whole events
			name := unix.ByteSliceToString(rest[header:][:event.Len])
			w.note(event.Mask, filepath.Join(w.folders[event.Wd], name))
			rest = rest[header+int(event.Len):]
		}
	}
}

func (w *Writers) note(mask uint32, path string) {
	switch {
	case mask&unix.IN_Q_OVERFLOW != 0:
		clear(w.open)
	case mask&unix.IN_MODIFY != 0, mask&unix.IN_CREATE != 0 && madeByOpen(path), mask&unix.IN_MOVED_TO != 0 && w.moved:
		w.open[path] = true
		w.writes[path]++
		w.moved = false
	default:
		w.moved = mask&unix.IN_MOVED_FROM != 0 && w.open[path]
		delete(w.open, path)
	}
}

// madeByOpen tells a new file from a new link, which nobody will close.
func madeByOpen(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0 && info.Sys().(*syscall.Stat_t).Nlink == 1
}
