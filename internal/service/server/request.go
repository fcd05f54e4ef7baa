package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"mien/api"
)

const (
	maxRequestBytes = 16 << 10
	// maxJoinBytes is room for a few pictures from a phone.
	maxJoinBytes = 32 << 20
)

// read decodes the body: a request in JSON, or a form of that and files.
func (x *exchange) read(request any) error {
	control := http.NewResponseController(x.w)
	_ = control.SetReadDeadline(time.Now().Add(patience))
	body := &pacedBody{ReadCloser: x.r.Body, control: control}
	form, err := (&http.Request{Header: x.r.Header, Body: body}).MultipartReader()
	switch {
	case err != nil:
		err = decode(x.r.Body, request)
	case !x.caller.Admin && x.caller.Role != api.Joiner:
		err = errAdminsOnly
	case !x.caller.Admin && (x.r.ContentLength < 0 || x.r.ContentLength > maxJoinBytes):
		err = &api.Error{Message: "the pictures are too large", Status: http.StatusRequestEntityTooLarge}
	case x.r.ContentLength > api.MaxUploadBytes+api.MaxUploadFiles<<10: // with room for the parts' headers
		err = errTooLarge
	default:
		err = x.readForm(form, body, request)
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
