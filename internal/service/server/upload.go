package server

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"mien/api"
	"mien/internal/service/daemon"
)

// uploadWithin is how long an upload may take to arrive, once it has room.
const uploadWithin = 2 * time.Minute

var (
	errTooLarge = &api.Error{Message: api.ErrTooLarge.Error(), Status: http.StatusRequestEntityTooLarge}
	errTooSlow  = fmt.Errorf("the upload paused for %v, or took more than %v", patience, uploadWithin)
)

// A pacedBody gives up on a sender who stalls, since others may be waiting for its room.
type pacedBody struct {
	io.ReadCloser
	control *http.ResponseController
	due     time.Time // zero until the upload has room
}

func (b *pacedBody) Read(p []byte) (int, error) {
	if !b.due.IsZero() {
		_ = b.control.SetReadDeadline(time.Now().Add(min(patience, time.Until(b.due))))
	}
	n, err := b.ReadCloser.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = errTooSlow
	}
	return n, err
}

func (x *exchange) readForm(form *multipart.Reader, body *pacedBody, request any) error {
	part, err := form.NextPart()
	if err == nil {
		if err := x.reserve(x.statedSize(part), body); err != nil {
			return err
		}
	}
	room := x.reserved
	for ; err == nil; part, err = form.NextPart() {
		switch part.FormName() {
		case api.RequestPart:
			err = decode(part, request)
		case api.FilePart:
			room, err = x.spool(part, room)
		default:
			err = api.Invalid(fmt.Errorf("a form's parts are called %q and %q, not %q", api.RequestPart, api.FilePart, part.FormName()))
		}
		if err != nil {
			return err
		}
	}
	switch {
	case !errors.Is(err, io.EOF):
		return api.Invalid(err)
	case len(x.uploads) == 0:
		return api.Invalid(errors.New("the form has no file"))
	}
	x.keep(x.reserved - room)
	return nil
}

// statedSize is the most that the form's files may hold.
func (x *exchange) statedSize(first *multipart.Part) int64 {
	if x.r.ContentLength >= 0 {
		return min(x.r.ContentLength, api.MaxUploadBytes)
	}
	if size, err := strconv.ParseUint(first.Header.Get(api.UploadLength), 10, 64); err == nil {
		return int64(min(size, api.MaxUploadBytes))
	}
	return api.MaxUploadBytes
}

// reserve waits for room. That time is not the sender's.
func (x *exchange) reserve(size int64, body *pacedBody) error {
	_ = body.control.SetReadDeadline(time.Time{})
	err := uploadBudget.reserve(x.r.Context(), size)
	if err == nil {
		x.reserved = size
	}
	body.due = time.Now().Add(uploadWithin)
	_ = body.control.SetReadDeadline(time.Now().Add(patience))
	return err
}

// keep gives back what was reserved beyond size.
func (x *exchange) keep(size int64) {
	if size < x.reserved {
		uploadBudget.shrink(x.reserved, size)
		x.reserved = size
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
	case size > room && x.reserved < api.MaxUploadBytes:
		return 0, api.Invalid(fmt.Errorf("%q is larger than was stated; is it still being written?", part.FileName()))
	case size > room:
		return 0, errTooLarge
	}
	return room - size, nil
}

func (x *exchange) closeUploads() {
	for _, file := range x.spooled {
		_ = file.Close()
	}
	x.keep(0)
}
