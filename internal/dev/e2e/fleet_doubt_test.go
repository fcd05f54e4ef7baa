package e2e

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/lab/cluster"
)

func TestADoorLeavesItsFleetOnlyByCommand(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	d := s.door(s.URL(), "")
	d.enroll("alice", astronaut)
	d.mien("fleet", "leave").exits(1, "take [fleet] out")
	const cut = "method = 'fused'\n"
	d.configure(cut)
	for range 2 {
		d.awaitFault("mien fleet leave")
		d.decides(api.Stale, "verify", "alice", "--from", astronaut)
		d.stop()
		d.restart()
	}
	d.configure(s.config(s.URL(), ""))
	d.awaitsStep()
	d.configure(cut)
	d.awaitFault("mien fleet leave")
	d.mien("fleet", "leave").exits(0, "left the fleet")
	fixture.Equal(t, "events and faults", []int{len(d.events(api.Left)), len(d.status().Faults)}, []int{1, 0})
	d.decides(api.Match, "verify", "alice", "--from", astronaut)

	// A ledger alone, as the first release leaves it behind, does not make a member.
	d.stop()
	fixture.Must(os.Stat(d.state("fleet/ledger.json")))
	d.restart()
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
	d.mien("fleet", "leave").exits(1, "in no fleet")
	fixture.Check(os.Remove(d.record("alice")))
	d.decides(api.NotEnrolled, "verify", "alice", "--from", astronaut)
}

func TestADoorAtAPartitionedLeaderGoesStale(t *testing.T) {
	t.Parallel()
	s := startSiteBy(t, cluster.StartPartitionable, "")
	first := s.door(s.URL(), "")
	first.enroll("alice", astronaut)
	first.awaitsStep()
	first.stop()
	var leader int
	fixture.Must(fmt.Sscanf(fixture.Must(s.server().Stream(t.Context(), "KV_mien-people")).CachedInfo().Cluster.Leader, "n%d", &leader))
	near := s.door("nats://"+s.Addresses[leader], "max_stale = '3s'")
	near.awaitPeople("alice")

	s.Isolate(leader, true)
	near.awaitStatus("it is stale", func(s api.Status) bool { return s.Fleet.Stale && len(s.Faults) > 0 })
	caughtUp := near.status().Fleet.CaughtUp
	first.configure(s.config("nats://"+s.Addresses[(leader+1)%3], ""))
	first.restart()
	first.mien("remove", "alice").exits(0)
	first.awaitStatus("the majority has the revocation", func(s api.Status) bool { return s.Fleet.Unsent == 0 && s.Fleet.CaughtUp.After(caughtUp) })
	lone := s.serverAt("nats://" + s.Addresses[leader])
	fixture.Eventually(t, "the server has stepped down, and answers all the same", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		stream, err := lone.Stream(ctx, "KV_mien-people")
		return err == nil && stream.CachedInfo().Cluster.Leader == ""
	})
	near.awaitFault("cut off from the majority")
	fixture.Equal(t, "last contact", near.status().Fleet.CaughtUp, caughtUp)
	near.decides(api.Stale, "verify", "alice", "--from", astronaut)

	s.Isolate(leader, false)
	near.awaitPeople()
	near.awaitStatus("it has caught up", func(s api.Status) bool { return !s.Fleet.Stale })
}

func TestAnEntryOfALaterFormatIsLeftAloneAndDenied(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	d := s.door(s.URL(), "")
	d.enroll("alice", astronaut)
	d.awaitsStep()
	bucket, ctx := s.bucket(), t.Context()
	key := slices.Min(fixture.Must(bucket.Keys(ctx))) // "person." comes before "site"
	vault, original := fixture.Must(enroll.NewVault(fixture.Read(s.key))), fixture.Must(bucket.Get(ctx, key)).Value()
	type envelope struct {
		Name    string
		Revoked map[string]int64
		Record  map[string]any
	}
	open := func(sealed []byte) (e envelope) {
		fixture.Check(vault.Open("fleet "+key, sealed, &e))
		return e
	}
	seal := func(value any) []byte { return fixture.Must(vault.Seal("fleet "+key, value)) }
	d.enroll("bob", portrait)

	newField, noFaces, newHeader := open(original), open(original), slices.Clone(original)
	newField.Record["NotYetInvented"], noFaces.Record["Samples"], newHeader[len("mien")] = 1, nil, 200
	for _, later := range [][]byte{seal(newField), seal(noFaces), seal("another envelope"), newHeader} {
		revision := fixture.Must(bucket.Put(ctx, key, later))
		d.awaitFault("upgrade it")
		d.decides(api.NotEnrolled, "verify", "alice", "--from", astronaut)
		fixture.Equal(t, "revision", fixture.Must(bucket.Get(ctx, key)).Revision(), revision)
		fixture.Must(bucket.Put(ctx, key, original))
		d.awaitsStep()
	}
	d.decides(api.Match, "verify", "alice", "--from", astronaut)

	// What no door has sealed is healed.
	cut := fixture.Must(bucket.Put(ctx, key, original[:len(original)-1]))
	fixture.Eventually(t, "the entry is whole again", func() bool {
		entry := fixture.Must(bucket.Get(ctx, key)) // a replica that lags may answer with the one before
		return entry.Revision() > cut && vault.Open("fleet "+key, entry.Value(), new(envelope)) == nil
	})

	// Neither a change nor a restart overwrites it, or counts as catching up. A removal does.
	revision := fixture.Must(bucket.Put(ctx, key, seal(newField)))
	d.awaitFault("upgrade it")
	d.decides(api.Match, "verify", "bob", "--from", portrait)
	d.mien("set", "alice", "--groups", "staff").exits(0)
	d.stop()
	d.configure(s.config(s.URL(), "max_stale = '3s'"))
	d.restart()
	d.awaitFault("upgrade it")
	d.awaitStatus("it is stale", func(s api.Status) bool { return s.Fleet.Stale && s.Fleet.Unsent == 0 })
	fixture.Equal(t, "revision", fixture.Must(bucket.Get(ctx, key)).Revision(), revision)
	d.mien("remove", "alice").exits(0)
	d.awaitsStep()
	fixture.Eventually(t, "a tombstone is there", func() bool { return len(open(fixture.Must(bucket.Get(ctx, key)).Value()).Revoked) == 1 })

	// A tombstone counts beside a record that cannot be read.
	d.enroll("alice", astronaut)
	var again envelope
	fixture.Eventually(t, "she is sent", func() bool {
		again = open(fixture.Must(bucket.Get(ctx, key)).Value())
		return again.Record != nil
	})
	again.Revoked[again.Record["ID"].(string)], again.Record = 1, map[string]any{"ID": 3}
	revision = fixture.Must(bucket.Put(ctx, key, seal(again)))
	d.awaitPeople("bob")
	d.awaitFault("upgrade it")
	fixture.Equal(t, "revision", fixture.Must(bucket.Get(ctx, key)).Revision(), revision)
}
