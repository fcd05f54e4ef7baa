package eventlog

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"mien/api"
	"mien/enroll"
)

// An entry's key is its time and a hash of its node and kind, so that one which arrives twice is kept once. Its value is a header, which
// a query scans without opening anything, and then the sealed event.
type entry struct {
	header
	event api.Event
}

type header struct{ door, person, result tag }

// A tag is zero for nothing.
type tag [8]byte

const headerSize = 3 * len(tag{})

func tagOf(text string) (t tag) {
	if text != "" {
		sum := sha256.Sum256([]byte(text))
		t = tag(sum[:])
	}
	return t
}

// tagOfPerson outlasts a renaming, and cannot be worked out from a name.
func tagOfPerson(person *enroll.Entry) tag {
	if person == nil || person.Fault != nil {
		return tag{}
	}
	return tagOf(fmt.Sprint(cmp.Or(person.FirstID, person.ID), person.CreatedAt.Unix()))
}

func headerOf(value []byte) header { return header{tag(value), tag(value[8:]), tag(value[16:])} }

// placeholder stands for the event's own person in its texts. No name has it.
const placeholder = "\x00"

// Faults name record files, whose names are people's.
var recordFile = regexp.MustCompile(`/` + enroll.PeopleDir + `/[^/]+\.mien`)

func newEntry(event api.Event, roster enroll.Roster) entry {
	const clocksApart = time.Minute
	person := roster.Find(event.Person)
	if person != nil && event.Node != "" && event.Time.Add(clocksApart).Before(person.CreatedAt) { // it is of an earlier bearer of the name
		person = nil
	}
	e := entry{header{door: tagOf(event.Door), person: tagOfPerson(person)}, event}
	e.event.Expires = time.Time{} // nothing may act on the log
	if event.Verdict != nil {
		e.result, e.event.Verdict = tagOf(string(event.Verdict.Result)), new(*event.Verdict)
		e.event.Verdict.Scores = nil
	}
	if event.Kind == api.Fetched && event.Person == "" { // its text lists names
		e.event.Text = "several records again"
	}
	name := event.Person
	rewrite(&e.event, func(text string) string {
		if text = recordFile.ReplaceAllString(text, "/"+enroll.PeopleDir+"/….mien"); name == "" {
			return text
		}
		return strings.ReplaceAll(text, name, placeholder)
	})
	return e
}

// rewrite changes each text that may hold a name.
func rewrite(event *api.Event, change func(string) string) {
	texts := []*string{&event.Person, &event.Text}
	if event.By == event.Person { // an account that verifies itself
		texts = append(texts, &event.By)
	}
	if event.Verdict != nil {
		texts = append(texts, &event.Verdict.Person, &event.Verdict.Detail)
	}
	for _, text := range texts {
		*text = change(*text)
	}
}

func keyAt(t time.Time, origin tag) []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(t.UnixMicro())), origin[:]...)
}

func timeOf(key []byte) time.Time { return time.UnixMicro(int64(binary.BigEndian.Uint64(key))) }

// label binds a sealed event to its time and its header.
func label(key, header []byte) string { return fmt.Sprintf("event %x %x", key, header) }

func (e entry) put(b *bbolt.Bucket, vault *enroll.Vault) error {
	origin := tagOf(fmt.Sprint(e.event.Node, e.event.Kind, e.event.Time.Nanosecond()))
	key, head := keyAt(e.event.Time, origin), slices.Concat(e.door[:], e.person[:], e.result[:])
	sealed, err := vault.Seal(label(key, head), e.event)
	if err != nil {
		return err
	}
	return b.Put(key, append(head, sealed...))
}

// open puts the person's present name in, if they still have a record.
func open(key, value []byte, vault *enroll.Vault, name string) (event api.Event) {
	if err := vault.Open(label(key, value[:headerSize]), value[headerSize:], &event); err != nil {
		event = api.Event{Kind: api.Faulted, Text: "an event of the log cannot be read: " + err.Error()}
	}
	event.Time, event.Erased = timeOf(key), event.Erased || event.Person != "" && name == ""
	rewrite(&event, func(text string) string {
		if text == placeholder {
			return name
		}
		return strings.ReplaceAll(text, placeholder, cmp.Or(name, "…"))
	})
	return event
}
