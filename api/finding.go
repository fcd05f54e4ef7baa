package api

// A Finding is one thing that the doctor has checked.
type Finding struct {
	Grade   Grade  `json:"grade"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	// Door is set for an output, which an opening of that door tests.
	Door string `json:"door,omitempty"`
	// Remedy says what to do about it.
	Remedy string `json:"mend,omitempty"`
}

// A Grade says how a check went.
type Grade string

// The grades.
const (
	OK      Grade = "ok"
	Note    Grade = "note"    // advice: nothing is wrong
	Skipped Grade = "skipped" // it could not be checked
	Fault   Grade = "fault"
)
