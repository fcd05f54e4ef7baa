package api

// A Finding is one thing that the doctor has checked.
type Finding struct {
	Grade   Grade  `json:"grade"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	// Mend says what to do about it.
	Mend string `json:"mend,omitempty"`
}

// A Grade says how a check went.
type Grade string

// The grades.
const (
	Well    Grade = "ok"
	Note    Grade = "note"    // advice: nothing is wrong
	Skipped Grade = "skipped" // it could not be checked
	Fault   Grade = "fault"
)
