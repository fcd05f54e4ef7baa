package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"mien/api"
	"mien/internal/service/daemon"
)

const (
	maxRequestBytes = 16 << 10
	uploadWithin    = 2 * time.Minute
)

var errTooLarge = &api.Error{Message: api.ErrTooLarge.Error(), Status: http.StatusRequestEntityTooLarge}

// read decodes the body: a request in JSON, or a form of that and files.
func (x *exchange) read(request any) error {
	control := http.NewResponseController(x.w)
	_ = control.SetReadDeadline(time.Now().Add(patience))
	form, err := x.r.MultipartReader()
	switch {
	case err != nil:
		err = decode(x.r.Body, request)
	case !x.caller.Admin:
		err = errAdminsOnly
	case x.r.ContentLength > api.MaxUploadBytes+api.MaxUploadFiles<<10: // with room for the parts' headers
		err = errTooLarge
	default:
		_ = control.SetReadDeadline(time.Now().Add(uploadWithin))
		err = x.readForm(form, request)
	}
	if err != nil {
		return err
	}
	// Only past the body's end does net/http notice a client that hangs up.
	_, _ = io.CopyN(io.Discard, x.r.Body, maxRequestBytes)
	return control.SetReadDeadline(time.Time{})
}

func decode(body io.Reader, request any) error {
	decoder := json.NewDecoder(io.LimitReader(body, maxRequestBytes))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil && !errors.Is(err, io.EOF) {
		return api.Invalid(fmt.Errorf("the request is not the JSON object expected: %w", err))
	}
	if decoder.More() {
		return api.Invalid(errors.New("the request goes on after its JSON object"))
	}
	return nil
}

func (x *exchange) readForm(form *multipart.Reader, request any) error {
	for room := int64(api.MaxUploadBytes); ; {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && len(x.uploads) > 0:
			return nil
		case errors.Is(err, io.EOF):
			return api.Invalid(errors.New("the form has no file"))
		case err != nil:
			return api.Invalid(err)
		case part.FormName() == api.RequestPart:
			err = decode(part, request)
		case part.FormName() == api.FilePart:
			room, err = x.spool(part, room)
		default:
			err = api.Invalid(fmt.Errorf("a form's parts are called %q and %q, not %q", api.RequestPart, api.FilePart, part.FormName()))
		}
		if err != nil {
			return err
		}
	}
}

// spool keeps a file in memory under a path, so that no face reaches the disk.
func (x *exchange) spool(part *multipart.Part, room int64) (left int64, err error) {
	if len(x.uploads) == api.MaxUploadFiles {
		return 0, errTooLarge
	}
	fd, err := unix.MemfdCreate("upload", unix.MFD_CLOEXEC)
	if err != nil {
		return 0, err
	}
	file := os.NewFile(uintptr(fd), "upload")
	x.spooled = append(x.spooled, file)
	x.uploads = append(x.uploads, daemon.Upload{Name: part.FileName(), Path: fmt.Sprintf("/proc/self/fd/%d", fd)})
	size, err := io.Copy(file, io.LimitReader(part, room+1))
	switch {
	case err != nil:
		return 0, api.Invalid(err)
	case size == 0:
		return 0, api.Invalid(fmt.Errorf("%q is empty", part.FileName()))
	case size > room:
		return 0, errTooLarge
	}
	return room - size, nil
}

func (x *exchange) closeUploads() {
	for _, file := range x.spooled {
		_ = file.Close()
	}
}
