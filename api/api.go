// Package api defines what goes over mien's socket, and is its Go client.
// openapi.yaml describes the same for other languages.
package api

import (
	_ "embed"
	"fmt"
	"net/http"
	"time"
)

// OpenAPI describes the API.
//
//go:embed openapi.yaml
var OpenAPI []byte

// Version is set when mien is built.
var Version = "dev"

const (
	// DefaultSocket is where the daemon listens unless it is told otherwise.
	DefaultSocket = "/run/mien/mien.sock"
	// Stream is the content type of JSON objects, one a line. A caller who
	// accepts it gets a PromptLine for each prompt, and then the usual reply.
	Stream = "application/x-ndjson"
)

// The limits of a request.
const (
	MaxUploadBytes = 256 << 20
	MaxUploadFiles = 500
	MaxGroups      = 64
	MaxTimeout     = 30 * time.Second
)

// Status describes the running daemon.
type Status struct {
	Version         string  `json:"version"`
	Method          string  `json:"method"`
	FalseAcceptRate float64 `json:"false_accept_rate"`
	// Recogniser names the network, and has its fingerprint. Fallback is true on Viola-Jones and dlib.
	Recogniser string `json:"recogniser"`
	Fallback   bool   `json:"fallback,omitempty"`
	// LargestGallery is among how many well-enrolled people a door names 19 of 20, at that rate.
	LargestGallery int `json:"largest_gallery"`
	// Background is the fingerprint of the model in use, and BackgroundFile its file, if it is not built in.
	Background     string `json:"background"`
	BackgroundFile string `json:"background_file,omitempty"`
	People         int    `json:"people"`
	// Rebuilding counts the people whose templates have yet to follow a new model.
	Rebuilding int            `json:"rebuilding"`
	Cameras    []CameraStatus `json:"cameras"`
	Locks      []Lock         `json:"locks"`
	Fleet      *FleetStatus   `json:"fleet,omitempty"`
	// Faults says what is wrong with which file.
	Faults []string `json:"faults"`
	// Notes say what looks like a mistake, such as a rule for a group that nobody is in.
	Notes []string `json:"notes,omitempty"`
}

// FleetStatus says how far a door is from the shared gallery.
type FleetStatus struct {
	Connected bool `json:"connected"`
	// CaughtUp is when the door last knew all that the bucket did. Stale is true once that is too long ago.
	CaughtUp time.Time `json:"caught_up,omitzero"`
	Stale    bool      `json:"stale"`
	// Behind counts the bucket's revisions that the door knows it has yet to read.
	Behind int `json:"behind"`
	// Unsent counts the people, and HeldEvents the audit events, that the cluster has yet to get.
	Unsent     int `json:"unsent"`
	HeldEvents int `json:"held_events"`
	// Clashes are the last changes that could not both be kept.
	Clashes []string `json:"clashes,omitempty"`
}

// UpToDate reports whether a door knows of every change in its fleet, as far as it can tell.
func (s FleetStatus) UpToDate() bool { return s.Connected && !s.Stale && s.Behind == 0 }

// CameraStatus describes one camera.
type CameraStatus struct {
	Name   string `json:"name"`
	Source string `json:"source"`
	// Device is the V4L2 camera that the source means now.
	Device string `json:"device,omitempty"`
	Rotate int    `json:"rotate,omitempty"`
	Open   bool   `json:"open"`
	// Frames counts those that have been looked at since the daemon started.
	Frames int64 `json:"frames"`
	// Fault is what went wrong last, until a frame arrives again.
	Fault string `json:"fault,omitempty"`
}

// An Error is a request that was not carried out.
type Error struct {
	Message string `json:"error"`
	// Status is the HTTP status, which a Stream cannot change once it has begun.
	Status int `json:"status"`
}

func (e *Error) Error() string { return e.Message }

// Conflict refuses a request that is sound, but does not fit the way things are.
func Conflict(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...), Status: http.StatusConflict}
}

// Invalid marks an error as the fault of a request or its files.
func Invalid(err error) *Error { return &Error{err.Error(), http.StatusBadRequest} }

// Forbidden refuses a caller.
func Forbidden(why string) *Error { return &Error{why, http.StatusForbidden} }
