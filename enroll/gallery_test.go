package enroll

import (
	"io/fs"
	"os"
	"testing"
	"time"

	"mien/api"
	"mien/capture"
	"mien/internal/dev/fixture"
)

func TestEnrollingAgainAdds(t *testing.T) {
	s := newSite(t)
	first, second := s.add("alice", alice), s.add("alice", alice)
	fixture.Equal(t, "id", second.ID, first.ID)
	fixture.Equal(t, "revision and faces", []int{second.Revision, second.Samples}, []int{2, 4})
	for round := range 2 {
		fixture.Check(s.try(Enrolment{Name: "alice", Samples: fixture.Must(collector(alice, 20*round, 12).Samples(testRecogniser))}))
	}
	fixture.Equal(t, "faces at the limit", s.Roster().Find("alice").Samples, maxSamples)
}

func TestAnotherFaceCannotJoinAPerson(t *testing.T) {
	s := newSite(t)
	s.add("alice", alice)
	other := enrolment("alice", bob)
	for _, other.Force = range []bool{false, true} {
		wantError(t, s.try(other), ErrConflict, "not the face that is enrolled as alice")
	}
	fixture.Equal(t, "revision", s.Roster().Find("alice").Revision, 1)
}

func TestOneFaceUnderTwoNamesNeedsForce(t *testing.T) {
	s := newSite(t)
	s.add("alice", alice)
	twin := enrolment("twin", alice)
	wantError(t, s.try(twin), ErrConflict, "already enrolled as alice", "--force")
	twin.Force = true
	fixture.Check(s.try(twin))
	fixture.Equal(t, "people", names(s.Roster()), []string{"alice", "twin"})
}

func TestSittingRefusesWithAdvice(t *testing.T) {
	two := collector(alice, 0, 8)
	two.Observe(fixture.Seen(bob, 8))
	dark, empty := new(Collector), new(Collector)
	dark.Observe(capture.Observation{})
	empty.Observe(capture.Observation{Brightness: 128})
	for advice, s := range map[string]*Collector{"different people": two, "more light": dark, "no face": empty, "too briefly": collector(alice, 0, 1)} {
		_, err := s.Samples(testRecogniser)
		wantError(t, err, ErrUnusable, advice)
	}
}

func TestIndexIsRebuilt(t *testing.T) {
	s := newSite(t)
	want := s.add("alice", alice)
	for _, spoil := range []func(){
		func() { fixture.Check(os.RemoveAll(s.index.dir)) },
		func() { fixture.Write(s.index.path(shardOf("alice")), "torn") },
	} {
		spoil()
		fixture.Equal(t, "roster", openSite(s.dir).Roster(), Roster{want})
		fixture.Equal(t, "index", s.index.load(), Roster{want})
	}
}

func TestNothingOfARemovedPersonStays(t *testing.T) {
	for name, remove := range map[string]func(site){
		"by command":    func(s site) { fixture.Check(s.Remove("alice")) },
		"by deletion":   func(s site) { fixture.Check(os.Remove(s.store.path("alice"))); s.Reload("alice") },
		"while stopped": func(s site) { fixture.Check(os.Remove(s.store.path("alice"))); openSite(s.dir) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.add("alice", alice)
			s.add("bob", bob)
			remove(s)
			fixture.Equal(t, "index", names(s.index.load()), []string{"bob"})
			fixture.Equal(t, "files", len(fixture.Must(os.ReadDir(s.store.dir))), 1)
			wantError(t, s.Remove("alice"), ErrNotEnrolled)
		})
	}
}

func TestConfirmNoticesARevocationBeforeAnyReload(t *testing.T) {
	s := newSite(t)
	s.add("alice", alice)
	profile := fixture.Must(s.profile("alice"))
	confirm := func() error {
		_, err := s.Confirm(*profile)
		return err
	}
	fixture.Check(confirm())

	record, stamp, err := s.store.read("alice")
	fixture.Check(err)
	record.Expires = time.Now().Add(-time.Minute)
	fixture.Check(s.store.write("alice", record, stamp))
	fixture.Equal(t, "the confirmed record", fixture.Must(s.Confirm(*profile)).Bar(time.Now()), api.Expired)

	fixture.Check(os.Remove(s.store.path("alice")))
	wantError(t, confirm(), ErrNotEnrolled)
	s.add("alice", bob)
	wantError(t, confirm(), ErrNotEnrolled)
}

func TestRebuildFollowsTheModelAndIsNoRevision(t *testing.T) {
	s, model := newSite(t), otherModel()
	before := s.add("alice", alice)
	fixture.Equal(t, "stale before", names(s.Roster().Outdated(Models{testRecogniser, model})), []string{"alice"})
	fixture.Check(s.Rebuild("alice", model))
	fixture.Equal(t, "stale after", names(s.Roster().Outdated(Models{testRecogniser, model})), nil)
	fixture.Equal(t, "details", s.Roster().Find("alice").Details, before.Details)
}

// A meddler is a new recogniser, which a rebuild calls between reading a record and writing it.
type meddler struct {
	fixture.Recogniser
	meddle func()
}

func (m meddler) Embed(crop capture.Crop) capture.Embedding {
	m.meddle()
	return m.Recogniser.Embed(crop)
}

func TestRebuildNeverBringsADeletedFileBack(t *testing.T) {
	s := newSite(t)
	s.add("alice", alice)
	s.recogniser = meddler{"new", func() { _ = os.Remove(s.store.path("alice")) }}
	fixture.Check(s.Rebuild("alice", otherModel()))
	fixture.Equal(t, "files", len(fixture.Must(os.ReadDir(s.store.dir))), 0)
	fixture.Equal(t, "people", names(s.Roster()), nil)
}

func TestRebuildNeverOverwritesANewerFile(t *testing.T) {
	s := newSite(t)
	s.add("alice", alice)
	s.recogniser = meddler{"new", func() { fixture.Write(s.store.path("alice"), "newer") }}
	fixture.Check(s.Rebuild("alice", otherModel()))
	fixture.Equal(t, "file", string(fixture.Read(s.store.path("alice"))), "newer")
}

func TestMissingFolderIsEmptyUntilTheNextEnrolment(t *testing.T) {
	s := newSite(t)
	s.add("alice", alice)
	fixture.Check(os.RemoveAll(s.store.dir))
	fixture.Check(s.Rescan())
	_, err := os.Stat(s.store.dir)
	wantError(t, err, fs.ErrNotExist)
	s.add("bob", bob)
	fixture.Equal(t, "people", names(s.Roster()), []string{"bob"})
}
