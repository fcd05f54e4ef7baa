package eventlog

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"mien/api"
	"mien/enroll"
)

const usualPage = 100

// A filter picks the entries from one key up to another that have its tags.
type filter struct {
	header
	from, before []byte
	limit        int
}

func (f filter) picks(h header) bool {
	return cmp.Or(f.door, h.door) == h.door && cmp.Or(f.person, h.person) == h.person && cmp.Or(f.result, h.result) == h.result
}

func newFilter(q api.LogQuery, roster enroll.Roster) (f filter, err error) {
	f = filter{header: header{tagOf(q.Door), tagOfPerson(roster.Find(q.Person)), tagOf(string(q.Result))}, limit: cmp.Or(q.Limit, usualPage)}
	since, badSince := api.ParseStart(cmp.Or(q.Since, "1971-01-01"))
	until, badUntil := api.ParseExpiry(cmp.Or(q.Until, "never"))
	cursor, badCursor := hex.DecodeString(q.Before)
	switch {
	case cmp.Or(badSince, badUntil) != nil:
		return f, api.Invalid(cmp.Or(badSince, badUntil))
	case badCursor != nil:
		return f, api.Invalid(fmt.Errorf("%q is not the next of a page", q.Before))
	case !slices.Contains([]api.Result{"", api.Granted, api.Denied, api.Unavailable}, q.Result):
		return f, api.Invalid(fmt.Errorf("a result is granted, denied or unavailable, not %q", q.Result))
	case f.limit < 1 || f.limit > api.MaxLogPage:
		return f, api.Invalid(fmt.Errorf("a page has 1 to %d events", api.MaxLogPage))
	case q.Person != "" && f.person == tag{}:
		return f, fmt.Errorf("%s is %w, and the log has names only of those who are", q.Person, enroll.ErrNotEnrolled)
	}
	f.from, f.before = keyAt(cmp.Or(since, time.Now()), tag{}), keyAt(cmp.Or(until, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)), tag{})
	if len(cursor) > 0 && bytes.Compare(cursor, f.before) < 0 {
		f.before = cursor
	}
	return f, nil
}

// Find returns one page of events.
func (l *Log) Find(q api.LogQuery) (api.LogPage, error) {
	roster, page := l.roster(), api.LogPage{Events: []api.Event{}}
	f, err := newFilter(q, roster)
	if err != nil {
		return page, err
	}
	names := map[tag]string{}
	for _, person := range roster {
		names[tagOfPerson(person)] = person.Name
	}
	delete(names, tag{})
	_ = l.Flush() // Run reports it, and what is on the disk can still be read
	err = l.transact(false, func(b *bbolt.Bucket) error {
		c := b.Cursor()
		c.Seek(f.before)
		var last []byte
		for key, value := c.Prev(); key != nil && bytes.Compare(key, f.from) >= 0; key, value = c.Prev() {
			if !f.picks(headerOf(value)) {
				continue
			} else if len(page.Events) == f.limit {
				page.Next = hex.EncodeToString(last)
				break
			}
			page.Events, last = append(page.Events, open(key, value, l.vault, names[headerOf(value).person])), key
		}
		return nil
	})
	return page, err
}
