package api

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// An EnrollRequest asks to add faces to a person, who may be new.
type EnrollRequest struct {
	Name   string `json:"name"`
	Camera string `json:"camera,omitempty"`
	// Force allows a face that is enrolled under another name.
	Force bool `json:"force,omitempty"`
	// Login lets the face log in to this machine's account of that name. It is for root.
	Login bool `json:"login,omitempty"`
	// Consent notes in the audit log that the person has agreed. The web page must set it.
	Consent bool `json:"consent,omitempty"`
	Attributes
}

// Attributes are what a record says about a person. What is left out stays as it is.
type Attributes struct {
	// Groups replaces the person's groups.
	Groups []string `json:"groups,omitzero"`
	// Expires is as ParseExpiry takes it.
	Expires string `json:"expires,omitempty"`
	// Passive exempts somebody who cannot turn their head from the challenge, at doors.
	Passive *bool `json:"passive,omitempty"`
}

// An UpdateRequest changes a person, but not their faces.
type UpdateRequest struct {
	Attributes
	// EndLogin takes the right to log in away.
	EndLogin bool `json:"end_login,omitempty"`
}

// ParseExpiry takes "never", the last day in local time, or a moment.
func ParseExpiry(text string) (time.Time, error) {
	if text == "never" {
		return time.Time{}, nil
	}
	moment, err := time.Parse(time.RFC3339, text)
	if day, notADay := time.Parse(time.DateOnly, text); notADay == nil {
		moment, err = whenClocksReach(day.AddDate(0, 0, 1)), nil
	} else if reading, notATime := time.Parse(dateAndTime, text); notATime == nil {
		moment, err = whenClocksReach(reading), nil
	}
	if err != nil || moment.Unix() <= 0 || moment.UTC().Year() >= 9999 {
		return time.Time{}, fmt.Errorf(`%q is no expiry: write 2030-12-31, "2030-12-31 18:00" or never`, text)
	}
	return moment, nil
}

// whenClocksReach returns when local clocks show a reading, or jump past it as summer time begins.
func whenClocksReach(reading time.Time) time.Time {
	moment := time.Date(reading.Year(), reading.Month(), reading.Day(), reading.Hour(), reading.Minute(), 0, 0, time.Local)
	start, end := moment.ZoneBounds()
	switch strings.Compare(moment.Format(dateAndTime), reading.Format(dateAndTime)) {
	case -1:
		return end
	case 1:
		return start
	}
	return moment
}

// A Person is somebody who has a record.
type Person struct {
	Name      string    `json:"name"`
	ID        string    `json:"id,omitempty"`
	Revision  int       `json:"revision,omitempty"`
	Faces     int       `json:"faces"`
	Login     bool      `json:"login,omitempty"`
	Passive   bool      `json:"passive,omitempty"`
	Groups    []string  `json:"groups,omitempty"`
	Expires   time.Time `json:"expires,omitzero"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	CreatedBy string    `json:"created_by,omitempty"`
	// Fault is why the record cannot be read.
	Fault string `json:"fault,omitempty"`
}

// Summary puts a person's groups, expiry and right to log in into words.
func (p Person) Summary() string {
	return fmt.Sprintf("groups: %s; expires: %s; login: %t%s", cmp.Or(strings.Join(p.Groups, ", "), "none"), Date(p.Expires), p.Login,
		map[bool]string{true: "; no challenge at doors"}[p.Passive])
}

// Date writes a time for people, in the form that ParseExpiry reads.
func Date(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format(dateAndTime)
}

const dateAndTime = "2006-01-02 15:04"
