package api

import (
	"fmt"
	"io"
	"mime/multipart"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// The parts of an upload: the request in JSON, then each file.
const (
	RequestPart = "request"
	FilePart    = "file"
)

// ErrTooLarge refuses an upload past the limits.
var ErrTooLarge = fmt.Errorf("one request takes at most %d files and %d MiB", MaxUploadFiles, MaxUploadBytes>>20)

func upload(request []byte, paths []string) (body, error) {
	if err := checkUpload(paths); err != nil {
		return body{}, err
	}
	reader, writer := io.Pipe()
	form := multipart.NewWriter(writer)
	go func() { writer.CloseWithError(writeForm(form, request, paths)) }() // ends when the transport closes reader
	return body{reader, form.FormDataContentType()}, nil
}

// checkUpload refuses at once what would fail midway.
func checkUpload(paths []string) error {
	var total int64
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil {
			err = unix.Access(path, unix.R_OK)
		}
		if err != nil {
			return fmt.Errorf("%s cannot be read: %w", path, err)
		}
		total += info.Size()
	}
	if total > MaxUploadBytes || len(paths) > MaxUploadFiles {
		return ErrTooLarge
	}
	return nil
}

func writeForm(form *multipart.Writer, request []byte, paths []string) error {
	if err := form.WriteField(RequestPart, string(request)); err != nil {
		return err
	}
	for _, path := range paths {
		if err := writeFile(form, path); err != nil {
			return err
		}
	}
	return form.Close()
}

func writeFile(form *multipart.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	part, err := form.CreateFormFile(FilePart, filepath.Base(path))
	if err == nil {
		_, err = io.Copy(part, file)
	}
	return err
}
