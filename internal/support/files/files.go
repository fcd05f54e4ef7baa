// Package files reads files within limits, writes them so that a crash tears
// nothing, and finds the pictures and videos in folders.
package files

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	data, _, err := ReadWithInfo(path, limit)
	return data, err
}

// ReadText is Read for text, which it returns as UTF-8 without a byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	data, err := Read(path, limit)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// ReadSecret returns the text of a file without the space around it, and refuses an empty one.
func ReadSecret(path string) (string, error) {
	text, err := ReadText(path, 1<<16)
	if text = bytes.TrimSpace(text); err == nil && len(text) == 0 {
		err = fmt.Errorf("%s is empty", path)
	}
	return string(text), err
}

// ReadWithInfo is Read, and describes the very file that was read.
func ReadWithInfo(path string, limit int64) ([]byte, fs.FileInfo, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a named pipe must not hang us
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return nil, nil, fmt.Errorf("%s has %d bytes; the limit is %d", path, info.Size(), limit)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, info, nil
}
