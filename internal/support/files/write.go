package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

// A Stamp changes whenever a file does.
type Stamp struct {
	Inode         uint64
	Size, Changed int64
}

// StampOf returns a file's stamp.
func StampOf(info fs.FileInfo) Stamp {
	stat := info.Sys().(*syscall.Stat_t)
	return Stamp{stat.Ino, stat.Size, stat.Ctim.Nano()}
}

// ErrChanged means that someone else changed or removed a file first.
var ErrChanged = errors.New("the file changed meanwhile")

// Write replaces a private file. After a crash it is the old one or the new,
// and once Write has returned, the new.
func Write(path string, data []byte) error {
	return withPending(path, data, (*renameio.PendingFile).CloseAtomicallyReplace)
}

// Create is Write for a file that must not exist.
func Create(path string, data []byte) error {
	return withPending(path, data, func(pending *renameio.PendingFile) error {
		if err := pending.Sync(); err != nil {
			return err
		}
		err := unix.Renameat2(unix.AT_FDCWD, pending.Name(), unix.AT_FDCWD, path, unix.RENAME_NOREPLACE)
		if errors.Is(err, fs.ErrExist) {
			return ErrChanged
		}
		return err
	})
}

// Replace is Write for a file that must still be the one with the given stamp.
// Above all, it never brings a deleted file back.
func Replace(path string, was Stamp, data []byte) error {
	return withPending(path, data, func(pending *renameio.PendingFile) error {
		if err := pending.Sync(); err != nil {
			return err
		}
		if info, err := os.Stat(path); err != nil || StampOf(info) != was {
			return ErrChanged
		}
		exchange := func() error {
			return unix.Renameat2(unix.AT_FDCWD, pending.Name(), unix.AT_FDCWD, path, unix.RENAME_EXCHANGE)
		}
		if err := exchange(); err != nil {
			return err
		}
		if old, err := os.Stat(pending.Name()); err != nil || StampOf(old).Inode != was.Inode {
			return errors.Join(ErrChanged, exchange())
		}
		return nil
	})
}

func withPending(path string, data []byte, commit func(*renameio.PendingFile) error) error {
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	if _, err := pending.Write(data); err != nil {
		return err
	}
	if err := commit(pending); err != nil {
		return err
	}
	return syncDir(path)
}

// Remove deletes a file, durably.
func Remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	return syncDir(path)
}

func syncDir(of string) error {
	dir, err := os.Open(filepath.Dir(of))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
