package enroll

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func TestOnlyAStrictTestMakesTwoRecordsOnePerson(t *testing.T) {
	record := func(id, crop string, cosine float64) *Record {
		face := capture.Embedding{float32(cosine), float32(math.Sqrt(1 - cosine*cosine))}
		return &Record{ID: id, Embedder: string(testRecogniser), Samples: []Sample{{Crop: []byte(crop), Embedding: face}}}
	}
	g, strict := newSite(t), capture.SameFace.Cosine(testRecogniser)
	first, lookalike := record("1", "a", 1), record("2", "b", strict-0.02)
	fixture.Equal(t, "a lookalike may be enrolled, but not merged", []bool{alike(capture.SamePerson, testRecogniser, first.Samples, lookalike.Samples), g.SamePerson(first, lookalike)}, []bool{true, false})
	for what, other := range map[string]*Record{"id": record("1", "b", 0), "crop": record("2", "a", 0), "face": record("2", "b", strict+0.02)} {
		fixture.Equal(t, "the same "+what, g.SamePerson(first, other), true)
	}
}

func changed(r *Record, times int, u Update) *Record {
	r = new(*r)
	for range times {
		r.Groups = slices.Clone(r.Groups)
		u.apply(r, Change{}, "root")
	}
	return r
}

func TestARecordForgetsItsOldChangesAndStillMerges(t *testing.T) {
	soon, late := time.Unix(1000, 0), time.Unix(2000, 0)
	first := changed(&Record{ID: "1"}, 1, Update{Groups: []string{"staff", "vault"}, Expires: &soon})
	old := changed(changed(first, 1, Update{Groups: []string{"night", "staff"}}), 2*maxChanges, Update{Expires: &late})
	fixture.Equal(t, "changes and revision", []int{len(old.Changes), old.Revision}, []int{maxChanges, 2*maxChanges + 2})
	for _, pair := range [][2]*Record{{first, old}, {old, first}} {
		merged, _ := Merge(pair[0], pair[1])
		fixture.Equal(t, "a copy from long ago adds nothing", merged.Same(old), true)
	}
	fixture.Equal(t, "overtaken", []bool{first.Overtaken(old), old.Overtaken(first), old.Overtaken(changed(old, 9, Update{}))}, []bool{true, false, false})

	merged, clash := Merge(changed(old, 3, Update{Groups: []string{"staff"}}), changed(old, 9, Update{Expires: &soon}))
	fixture.Equal(t, "both changes", []any{merged.Groups, merged.Expires, clash, len(merged.Changes)}, []any{[]string{"staff"}, soon, false, maxChanges})
}

func TestCopiesConvergeHoweverMuchTheyForget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bucket := changed(&Record{ID: "1"}, 1, Update{})
		doors := []*Record{bucket, bucket, bucket}
		meet := func(i int) { bucket, _ = Merge(doors[i], bucket); doors[i] = bucket }
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			i := rapid.IntRange(0, 2).Draw(t, "door")
			if times := rapid.SampledFrom([]int{0, 0, 1, maxChanges / 2, maxChanges + 1}).Draw(t, "changes"); times == 0 {
				meet(i)
			} else {
				doors[i] = changed(doors[i], times, Update{Groups: []string{rapid.SampledFrom([]string{"a", "b"}).Draw(t, "group")}})
			}
		}
		for i := range 2 * len(doors) {
			meet(i % len(doors))
		}
		if len(bucket.Changes) > maxChanges || slices.ContainsFunc(doors, func(door *Record) bool { return !door.Same(bucket) }) {
			t.Fatal("the copies differ, or have grown too long")
		}
	})
}

func TestOfTwoChangesToOneTermTheStricterHolds(t *testing.T) {
	after := func(u Update) *Record {
		r := &Record{ID: "1"}
		u.apply(r, Change{}, "")
		return r
	}
	soon, later := time.Unix(1000, 0), time.Unix(2000, 0)
	lax := after(Update{Starts: &soon, SuspendedUntil: new(time.Time), Entries: new(-1), Badge: new("7")})
	strict := after(Update{Starts: &later, SuspendedUntil: &soon, Entries: new(2)})
	for _, pair := range [][2]*Record{{lax, strict}, {strict, lax}} {
		merged, _ := Merge(pair[0], pair[1])
		fixture.Equal(t, "terms", []any{merged.Starts, merged.SuspendedUntil, *merged.Entries, merged.Badge}, []any{later, soon, 2, "7"})
	}
}
