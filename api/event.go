package api

import "time"

// An Event is something that happened in the daemon.
type Event struct {
	Time time.Time `json:"time"`
	Kind EventKind `json:"event"`
	// Node is set in the log, for an event from another machine of the fleet.
	Node string `json:"node,omitempty"`
	// By is the account that asked.
	By string `json:"by,omitempty"`
	// Service is the PAM service that asked.
	Service string `json:"service,omitempty"`
	Door    string `json:"door,omitempty"`
	Camera  string `json:"camera,omitempty"`
	Person  string `json:"person,omitempty"`
	// Erased marks an event of the log whose person is not enrolled, or no longer.
	Erased bool `json:"erased,omitempty"`
	// DryRun marks a verdict on uploaded files, on which nothing may act.
	DryRun  bool     `json:"dry_run,omitempty"`
	Text    string   `json:"text,omitempty"`
	Action  Action   `json:"action,omitempty"`
	Verdict *Verdict `json:"verdict,omitempty"`
	// An opening has an ID, and nothing may act on it once it Expires.
	ID      string    `json:"id,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
	// Outputs says what became of an opening at each of the door's outputs.
	Outputs []Delivery `json:"outputs,omitempty"`
	// Mode is the one that a door has changed to.
	Mode  DoorMode `json:"mode,omitempty"`
	Alarm Alarm    `json:"alarm,omitempty"`
}

// A Delivery says whether an opening reached one output.
type Delivery struct {
	// Output is relay, osdp, wiegand, webhook or mqtt.
	Output    string `json:"output"`
	Delivered bool   `json:"delivered"`
	// Fault is why it was not.
	Fault string `json:"fault,omitempty"`
	// Answer is the access panel's, if it gave one.
	Answer PanelAnswer `json:"answer,omitempty"`
}

// The outputs that work a lock, of which a door has one at most.
const (
	ToRelay   = "relay"
	ToOSDP    = "osdp"
	ToWiegand = "wiegand"
)

// Lock returns what became of an opening at the output that works the lock, or nil if the door has none.
func (e Event) Lock() *Delivery {
	for i, d := range e.Outputs {
		if d.Output == ToRelay || d.Output == ToOSDP || d.Output == ToWiegand {
			return &e.Outputs[i]
		}
	}
	return nil
}

// A PanelAnswer is what an access panel has decided about a badge.
type PanelAnswer string

// The answers.
const (
	PanelGranted PanelAnswer = "granted"
	PanelRefused PanelAnswer = "refused"
)

// An EventKind says which of an event's fields are set.
type EventKind string

// The kinds of event.
const (
	Watching  EventKind = "watching" // the first of every stream
	Prompted  EventKind = "prompt"
	Decided   EventKind = "verdict"
	Opened    EventKind = "opened"
	Enrolled  EventKind = "enrolled"
	Amended   EventKind = "amended"
	BackedUp  EventKind = "backup"
	Removed   EventKind = "removed"
	Locked    EventKind = "locked"
	Unlocked  EventKind = "unlocked"
	Invited   EventKind = "invited"
	Applied   EventKind = "applied"
	Declined  EventKind = "declined"
	Revoked   EventKind = "revoked"
	Clashed   EventKind = "clash"
	Fetched   EventKind = "fetched"
	Left      EventKind = "left"
	Reloaded  EventKind = "reloaded"
	Faulted   EventKind = "fault"
	Recovered EventKind = "recovered" // a fault has ended

	Commanded   EventKind = "command" // Text says which, and why it was refused if it was
	ModeChanged EventKind = "mode"
	Overruled   EventKind = "overruled" // an access panel has refused somebody whom mien granted
	ExitPressed EventKind = "exit"
	Alarmed     EventKind = "alarm"
	Cleared     EventKind = "cleared"
)
