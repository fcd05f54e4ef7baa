package fleet

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mien/api"
)

// An announcer tells of the changes that the fleet makes to the files.
type announcer struct {
	publish func(api.Event)
	// fetched lists those who have been fetched again. They share one event, which is due once no more come.
	fetched    []string
	fetchedDue <-chan time.Time
}

// announce logs every removal, but not each arrival of a crowd, which would flood the journal.
func (a *announcer) announce(s *step, among int) {
	const crowd = 16
	switch {
	case s.outdated && s.Record != nil:
		a.fetched, a.fetchedDue = append(a.fetched, s.Name), time.After(time.Second)
	case s.outdated: // a revoked copy has gone, but the person has not
	case s.Record == nil:
		a.publish(api.Event{Kind: api.Removed, Person: s.Name, By: fromTheFleet})
	case among < crowd:
		kind := map[bool]api.EventKind{true: api.Enrolled, false: api.Amended}[s.file == nil]
		a.publish(api.Event{Kind: kind, Person: s.Name, By: fromTheFleet})
	}
}

func (a *announcer) announceFetched() {
	const named, advice = 5, "; in a fleet, only mien remove revokes"
	names := slices.Compact(slices.Sorted(slices.Values(a.fetched)))
	a.fetched, a.fetchedDue = nil, nil
	if len(names) == 1 {
		a.publish(api.Event{Kind: api.Fetched, Person: names[0], Text: "again, as the file was missing or outdated" + advice})
	} else if len(names) > 1 {
		list := strings.Join(names[:min(len(names), named)], ", ")
		if len(names) > named {
			list += ", ..."
		}
		a.publish(api.Event{Kind: api.Fetched, Text: fmt.Sprintf("%d people again (%s), as their files were missing or outdated%s", len(names), list, advice)})
	}
}
