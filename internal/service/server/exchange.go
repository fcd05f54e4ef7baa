package server

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/service/caller"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
)

// patience is how long a client may keep us waiting at any one step.
const patience = 5 * time.Second

var (
	errAdminsOnly     = api.Forbidden("only administrators may do that: use sudo, or join the group " + caller.AdminGroup)
	errOwnAccountOnly = api.Forbidden("you may verify only your own account, at the default camera")
)

// An exchange is one request and its answer.
type exchange struct {
	Services
	caller caller.Caller
	w      http.ResponseWriter
	r      *http.Request

	uploads   []daemon.Upload
	spooled   []*os.File
	reserved  int64 // of the budget, for spooled
	streaming bool
}

func (x *exchange) call() daemon.Call {
	return daemon.Call{By: x.caller.String(), Uploads: x.uploads, Budget: uploadBudget, Prompt: func(p api.Prompt) {
		if strings.Contains(x.r.Header.Get("Accept"), api.Stream) {
			_ = x.stream(api.PromptLine{Prompt: &p}) // a failed write cancels the request
		}
	}}
}

// stream sends one line of several.
func (x *exchange) stream(line any) error {
	if !x.streaming {
		x.streaming = true
		x.w.Header().Set("Content-Type", api.Stream)
	}
	return x.write(line)
}

func (x *exchange) write(value any) error {
	return x.send(func() error { return json.NewEncoder(x.w).Encode(value) })
}

func (x *exchange) sendFile(contentType string, content []byte) error {
	x.w.Header().Set("Content-Type", contentType)
	return x.send(func() error {
		_, err := x.w.Write(content)
		return err
	})
}

// send writes at once, and does not wait long for a client that will not read.
func (x *exchange) send(write func() error) error {
	control := http.NewResponseController(x.w)
	_ = control.SetWriteDeadline(time.Now().Add(patience))
	if err := errors.Join(write(), control.Flush()); err != nil {
		return errGone
	}
	return nil
}

var errGone = errors.New("the client has gone")

// finish sends the reply or the error. With neither, the handler has answered by itself.
func (x *exchange) finish(reply any, err error) {
	status := http.StatusOK
	if err != nil {
		failure := classify(err)
		reply, status = failure, failure.Status
	}
	if reply == nil || errors.Is(err, errGone) {
		return
	}
	if !x.streaming {
		x.w.Header().Set("Content-Type", "application/json")
		x.w.WriteHeader(status)
	}
	_ = x.write(reply)
}

func classify(err error) *api.Error {
	if known, ok := errors.AsType[*api.Error](err); ok {
		return known
	}
	failure := &api.Error{Message: err.Error()}
	switch _, ofCamera := errors.AsType[cameras.Fault](err); {
	case ofCamera, errors.Is(err, cameras.ErrNoPicture):
		failure.Status = http.StatusServiceUnavailable
	case errors.Is(err, enroll.ErrNotEnrolled):
		failure.Status = http.StatusNotFound
	case errors.Is(err, enroll.ErrConflict):
		failure.Status = http.StatusConflict
	case errors.Is(err, enroll.ErrUnusable):
		failure.Status = http.StatusUnprocessableEntity
	case errors.Is(err, context.Canceled), errors.Is(err, errGone):
		failure.Message, failure.Status = "the daemon is stopping", http.StatusServiceUnavailable
	default:
		failure.Status = http.StatusInternalServerError
		slog.Error("A request failed", "error", err)
	}
	return failure
}
