package e2e

import (
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestSoakANewDoorOnASlowLine(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	first := startDaemon(t, "")
	first.enroll("p", quiet)
	first.stop()
	each := len(fixture.Read(first.record("p")))
	people := len(first.crowd("p", size(56e6, 10e6)/each))
	first.configure(s.config(s.URL(), ""))
	first.restart()
	first.awaitsStep()

	line := s.cable(0)
	line.BitRate.Store(10e6)
	d, began := startDaemon(t, s.config(line.URL(), "max_stale = '8s'")), time.Now()
	for have := 0; have < people; have = d.status().People {
		d.awaitStatus("more people arrive", func(s api.Status) bool { return s.People >= min(have+people/8, people) })
	}
	d.awaitsStep()
	t.Logf("%d MB took %v, and %d MB on the line", people*each/1e6, time.Since(began), line.Carried.Load()/1e6)
	if carried := int(line.Carried.Load()); carried > people*each*3/2 {
		t.Errorf("%d bytes were carried for records of %d", carried, people*each)
	}
}

func TestADoorCatchesUpThoughTheLastRevisionIsPurged(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	first := s.door(s.URL(), "")
	first.enroll("alice", astronaut)
	first.awaitsStep()
	first.stop()
	stream := fixture.Must(s.server().Stream(t.Context(), "KV_mien-people"))
	fixture.Must(s.bucket().Put(t.Context(), "spare", nil))
	fixture.Check(stream.Purge(t.Context(), jetstream.WithPurgeSubject("$KV.mien-people.spare")))
	s.door(s.URL(), "max_stale = '4s'").awaitPeople("alice")
}
