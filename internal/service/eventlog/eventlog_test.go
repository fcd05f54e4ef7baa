package eventlog

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/service/events"
)

var newYear = time.Date(2030, 1, 1, 0, 0, 0, 0, time.Local)

func newLog(t testing.TB, roster *enroll.Roster) *Log {
	vault := fixture.Must(enroll.NewVault(make([]byte, enroll.KeySize)))
	return New(filepath.Join(t.TempDir(), "log.db"), vault, func() enroll.Roster { return *roster }, new(events.Bus))
}

func verdict(at time.Time, door, person string, reason api.Reason) api.Event {
	return api.Event{Time: at, Kind: api.Decided, Door: door, Person: person, Verdict: new(api.NewVerdict(reason, person))}
}

// hours returns those of the events that a query finds, over all its pages.
func (l *Log) hours(q api.LogQuery) (hours []int) {
	for {
		page := fixture.Must(l.Find(q))
		for _, event := range page.Events {
			hours = append(hours, int(event.Time.Sub(newYear).Hours()))
		}
		if q.Before = page.Next; page.Next == "" {
			return hours
		}
	}
}

func TestEachFilterPicksItsEventsOverAllPages(t *testing.T) {
	l := newLog(t, &enroll.Roster{{Name: "ann", ID: "1"}, {Name: "bob", ID: "2"}})
	for i := range 6 {
		at := newYear.Add(time.Duration(12*i) * time.Hour)
		l.Add(verdict(at, []string{"front", "back"}[i%2], []string{"ann", "bob", ""}[i%3], []api.Reason{api.Match, api.NoMatch}[i%3/2]))
	}
	for query, want := range map[api.LogQuery][]int{
		{Limit: 2}: {60, 48, 36, 24, 12, 0},
		{Since: "2030-01-02", Until: "2030-01-02"}: {36, 24},
		{Until: "2030-01-01 12:00"}:                {0},
		{Door: "back", Limit: 1}:                   {60, 36, 12},
		{Person: "bob", Door: "front"}:             {48},
		{Result: api.Denied}:                       {60, 24},
		{Door: "side"}:                             nil,
	} {
		fixture.Equal(t, fmt.Sprintf("%+v", query), l.hours(query), want)
	}
	fixture.Check(l.Prune(newYear.Add(30 * time.Hour)))
	fixture.Equal(t, "after pruning", l.hours(api.LogQuery{}), []int{60, 48, 36})
	_, err := l.Find(api.LogQuery{Person: "cy"})
	fixture.Says(t, err, "cy is not enrolled")
}

func TestANameFollowsItsRecordAndGoesWithIt(t *testing.T) {
	roster := enroll.Roster{{Name: "Annabel", ID: "1"}}
	l := newLog(t, &roster)
	event := verdict(newYear, "front", "Annabel", api.BadRecord)
	event.By, event.Text, event.Verdict.Detail = "Annabel", "of Annabel", "/state/people/Bob Ng.mien cannot be read"
	l.Add(event)
	found := func() string {
		e := fixture.Must(l.Find(api.LogQuery{})).Events[0]
		return fmt.Sprintf("%s|%s|%s|%s|%s|%t", e.Person, e.Verdict.Person, e.By, e.Text, e.Verdict.Detail, e.Erased)
	}
	roster = enroll.Roster{{Name: "Bel", ID: "2", FirstID: "1"}}
	fixture.Equal(t, "renamed", found(), "Bel|Bel|Bel|of Bel|/state/people/….mien cannot be read|false")
	roster = enroll.Roster{{Name: "Annabel", ID: "3"}}
	fixture.Equal(t, "removed, and the name given to another", found(), "|||of …|/state/people/….mien cannot be read|true")
	fixture.Equal(t, "the file has plain text", bytes.Contains(fixture.Read(l.path), []byte("front")), false)
}

func TestEventsWaitWhileTheFileCannotBeUsed(t *testing.T) {
	l := newLog(t, new(enroll.Roster))
	fixture.Write(l.path, bytes.Repeat([]byte("damage"), 5000))
	l.Add(verdict(newYear, "front", "", api.NoMatch))
	fixture.Says(t, l.Flush(), "log.db")
	fixture.Check(os.Remove(l.path))
	fixture.Equal(t, "events", l.hours(api.LogQuery{}), []int{0})
}

// Nothing fits the query, so it has to pass every event.
func BenchmarkQueryOverAMillionEvents(b *testing.B) {
	l := newLog(b, &enroll.Roster{{Name: "ann", ID: "1"}, {Name: "bob", ID: "2"}})
	for i := range 1_000_000 {
		if l.Add(verdict(newYear.Add(time.Duration(i)*time.Second), "front", "ann", api.Match)); len(l.waiting) == maxWaiting {
			fixture.Check(l.Flush())
		}
	}
	for b.Loop() {
		fixture.Equal(b, "events", l.hours(api.LogQuery{Person: "bob"}), nil)
	}
	b.ReportMetric(float64(fixture.Must(os.Stat(l.path)).Size())/1e6, "MB")
}
