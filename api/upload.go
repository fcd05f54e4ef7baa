package api

import (
	"crypto/sha256"
	"fmt"
	"io"
	"mime/multipart"
	"net/textproto"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// The parts of an upload: the request in JSON, then each file.
const (
	RequestPart = "request"
	FilePart    = "file"
)

// UploadLength is a header of the first part, for a form without a Content-Length. It gives the bytes of all
// files together. An upload that states neither waits for as much room as the largest.
const UploadLength = "Upload-Length"

// ErrTooLarge refuses an upload past the limits.
var ErrTooLarge = fmt.Errorf("one request takes at most %d files and %d MiB", MaxUploadFiles, MaxUploadBytes>>20)

func upload(request []byte, paths []string) (body, error) {
	size, err := checkUpload(paths)
	if err != nil {
		return body{}, err
	}
	reader, writer := io.Pipe()
	form := multipart.NewWriter(writer)
	go func() { writer.CloseWithError(writeForm(form, request, paths, size)) }() // ends when the transport closes reader
	return body{reader, form.FormDataContentType()}, nil
}

// checkUpload refuses at once what would fail midway. It returns the most bytes that the files may hold.
func checkUpload(paths []string) (size int64, err error) {
	regular := true
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil {
			err = unix.Access(path, unix.R_OK)
		}
		if err != nil {
			return 0, fmt.Errorf("%s cannot be read: %w", path, err)
		}
		size, regular = size+info.Size(), regular && info.Mode().IsRegular()
	}
	if size > MaxUploadBytes || len(paths) > MaxUploadFiles {
		return 0, ErrTooLarge
	}
	if !regular {
		return MaxUploadBytes, nil // a pipe does not tell
	}
	return size, nil
}

func writeForm(form *multipart.Writer, request []byte, paths []string, size int64) error {
	part, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {fmt.Sprintf("form-data; name=%q", RequestPart)},
		UploadLength:          {strconv.FormatInt(size, 10)},
	})
	if err == nil {
		_, err = part.Write(request)
	}
	if err != nil {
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

// PhotoDigest names a file in a Person's Photos.
func PhotoDigest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%.8x", hash.Sum(nil)), err
}
