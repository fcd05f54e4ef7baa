package api

import (
	"cmp"
	"fmt"
	"regexp"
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
	// New refuses a name that is enrolled already, instead of adding to that person.
	New bool `json:"new,omitempty"`
	// Consent notes in the record that the person has agreed, in the way that ConsentHow says. The web page must set it.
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
	// Member is the person's id in a membership tool, and Badge the number on their card. An empty one is none.
	Member *string `json:"member,omitempty"`
	Badge  *string `json:"badge,omitempty"`
	// Starts and SuspendedUntil are as ParseStart takes them.
	Starts         string `json:"starts,omitempty"`
	SuspendedUntil string `json:"suspended_until,omitempty"`
	// Entries is how many more times a door opens for a visitor. Below 0 there is no limit.
	Entries *int `json:"entries,omitempty"`
	// ConsentHow notes that the person has agreed, and how: on paper, for example.
	ConsentHow string `json:"consent_how,omitempty"`
}

var (
	badgeForm  = regexp.MustCompile(`^([0-9A-Za-z][0-9A-Za-z:-]{0,39})?$`)
	memberForm = regexp.MustCompile(`^[^\pC]{0,64}$`)
)

// CheckNumbers refuses a badge or an id that cannot be one.
func (a Attributes) CheckNumbers() error {
	switch {
	case a.Badge != nil && !badgeForm.MatchString(*a.Badge):
		return fmt.Errorf("the badge %q is not up to 40 letters, digits, : and -; in a spreadsheet, format the column as text", *a.Badge)
	case a.Member != nil && !memberForm.MatchString(*a.Member):
		return fmt.Errorf("the id %q is not up to 64 visible characters", *a.Member)
	}
	return nil
}

// An UpdateRequest changes a person, but not their faces.
type UpdateRequest struct {
	Attributes
	// EndLogin takes the right to log in away.
	EndLogin bool `json:"end_login,omitempty"`
	// Rename is the person's new name.
	Rename string `json:"rename,omitempty"`
	// IfRevision, if set, refuses the change unless the person still has that Revision.
	IfRevision int `json:"if_revision,omitempty"`
}

// A Person is somebody who has a record.
type Person struct {
	Name     string    `json:"name"`
	ID       string    `json:"id,omitempty"`
	Revision int       `json:"revision,omitempty"`
	Faces    int       `json:"faces"`
	Login    bool      `json:"login,omitempty"`
	Passive  bool      `json:"passive,omitempty"`
	Groups   []string  `json:"groups,omitempty"`
	Expires  time.Time `json:"expires,omitzero"`
	// FirstDay and LastDay are the daemon's dates for Starts and Expires, as ParseStart and ParseExpiry take them.
	FirstDay       string    `json:"first_day,omitempty"`
	LastDay        string    `json:"last_day,omitempty"`
	Member         string    `json:"member,omitempty"`
	Badge          string    `json:"badge,omitempty"`
	Starts         time.Time `json:"starts,omitzero"`
	SuspendedUntil time.Time `json:"suspended_until,omitzero"`
	Entries        *int      `json:"entries,omitempty"`
	Consent        *Consent  `json:"consent,omitempty"`
	// Photos has the start of the SHA-256 of each file that was enrolled.
	Photos []string `json:"photos,omitempty"`
	// Weakness is in the reply to an enrolment, if even its best face is poor.
	Weakness  string    `json:"weakness,omitempty"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	CreatedBy string    `json:"created_by,omitempty"`
	// Fault is why the record cannot be read.
	Fault string `json:"fault,omitempty"`
}

// Consent is the record of a person's agreement.
type Consent struct {
	At  time.Time `json:"at"`
	How string    `json:"how"`
	// By is the account that took it.
	By string `json:"by"`
}

// Summary puts a person's groups, terms and right to log in into words.
func (p Person) Summary() string {
	parts := []string{"groups: " + cmp.Or(strings.Join(p.Groups, ", "), "none"), "expires: " + Expiry(p.Expires), fmt.Sprint("login: ", p.Login)}
	return strings.Join(append(parts, p.Terms()...), "; ")
}

// Terms says what else holds for a person at doors.
func (p Person) Terms() (terms []string) {
	if p.Passive {
		terms = append(terms, "no challenge at doors")
	}
	if time.Now().Before(p.Starts) {
		terms = append(terms, "starts "+Start(p.Starts))
	}
	if time.Now().Before(p.SuspendedUntil) {
		terms = append(terms, "suspended until "+Start(p.SuspendedUntil))
	}
	if p.Entries != nil {
		terms = append(terms, fmt.Sprint("entries left: ", *p.Entries))
	}
	return terms
}

// SplitGroups reads a list as people write it: parted by commas or semicolons, or each after an @.
func SplitGroups(list string) []string {
	groups := []string{}
	for group := range strings.FieldsFuncSeq(strings.ReplaceAll(list, " @", ",@"), func(r rune) bool { return r == ',' || r == ';' }) {
		if group = strings.TrimPrefix(strings.TrimSpace(group), "@"); group != "" {
			groups = append(groups, group)
		}
	}
	return groups
}

// NumberKey is the same for all spellings of a badge or a member's id: readers and spreadsheets drop leading zeros.
func NumberKey(number string) string {
	if number == "" {
		return ""
	}
	return cmp.Or(strings.TrimLeft(strings.ToUpper(number), "0"), "0")
}

// A Dossier is all that is held on one person, but their events.
type Dossier struct {
	Person Person `json:"person"`
	// Faces are the stored pictures, as JPEG.
	Faces [][]byte `json:"faces"`
}
