package fleet

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mien/capture"
	"mien/enroll"
	"mien/internal/dev/fixture"
)

func oneFace(_, _ *enroll.Record) bool { return true }

// Three doors change one person and meet the bucket in any order. In the end
// all agree, nothing revoked lives, and the survivor has every change made to it.
func TestDoorsConverge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var bucket person
		var doors [3]person
		var revoked []string
		changes, clock := map[string][]uint64{}, int64(0)
		meet := func(door *person) { bucket = merge(*door, bucket, oneFace).person; *door = bucket }
		for range rapid.IntRange(1, 25).Draw(t, "steps") {
			clock++
			door := &doors[rapid.IntRange(0, 2).Draw(t, "door")]
			switch step := rapid.SampledFrom([]string{"meet", "change", "change", "remove"}).Draw(t, "step"); {
			case step == "meet":
				meet(door)
			case step == "change":
				next := enroll.Record{ID: fmt.Sprint(clock), CreatedAt: time.Unix(clock, 0), Samples: []enroll.Sample{{Embedding: capture.Embedding{1}}}}
				if door.Record != nil {
					next = *door.Record
				}
				next.Changes = append(slices.Clone(next.Changes), enroll.Change{ID: uint64(clock)})
				next.Groups = slices.Sorted(slices.Values(append(slices.Clone(next.Groups), fmt.Sprint(clock))))
				door.Record, changes[next.ID] = &next, append(changes[next.ID], uint64(clock))
			case door.Record != nil:
				tombstones := map[string]int64{door.Record.ID: clock}
				maps.Copy(tombstones, door.Revoked)
				revoked, *door = append(revoked, door.Record.ID), person{Revoked: tombstones}
			}
		}
		for i := range 2 * len(doors) {
			meet(&doors[i%len(doors)])
		}
		for _, door := range doors {
			if !door.same(bucket) {
				t.Fatalf("a door has %+v, and the bucket %+v", door, bucket)
			}
		}
		if r := bucket.Record; r != nil {
			lacks := func(change uint64) bool { return !slices.Contains(r.Groups, fmt.Sprint(change)) }
			if slices.Contains(revoked, r.ID) || slices.ContainsFunc(changes[r.ID], lacks) {
				t.Fatalf("%+v lives after %v and the removals %v", r, changes, revoked)
			}
		}
	})
}

func TestARevocationCoversAnOlderEnrolmentThatWasMadeApart(t *testing.T) {
	removed := person{Revoked: map[string]int64{"first": 100}}
	for created, lives := range map[int64]bool{99: false, 101: true} {
		apart := person{Record: &enroll.Record{ID: "second", CreatedAt: time.Unix(created, 0)}}
		m := merge(apart, removed, oneFace)
		fixture.Equal(t, "it lives, and nothing is reported", []bool{m.Record != nil, m.clash == ""}, []bool{lives, lives})
	}
}

func TestAnEnrolmentInTheSecondOfItsRemovalLives(t *testing.T) {
	again := person{Revoked: map[string]int64{"first": 100}, Record: &enroll.Record{ID: "again", CreatedAt: time.Unix(100, 0)}}
	alsoApart := person{Revoked: map[string]int64{"first": 100, "apart": 100}}
	fixture.Equal(t, "records", []*enroll.Record{merge(again, alsoApart, oneFace).Record, merge(alsoApart, again, oneFace).Record}, []*enroll.Record{again.Record, again.Record})
}
