package fleet

import (
	"path/filepath"
	"testing"

	"mien/enroll"
	"mien/internal/dev/fixture"
)

func TestTheLedgerKeepsTombstonesAndWhatIsUnsentOverARestart(t *testing.T) {
	dir := t.TempDir()
	l := fixture.Must(openLedger(dir))
	for _, name := range []string{"alice", "bob"} {
		l.noteFile(name, enroll.Details{ID: name + "1"})
		l.setAgreed(name, 7)
	}
	j := openJournal(filepath.Dir(l.path))
	fixture.Check(j.add("alice", []string{"alice1"}, 100))
	(&replica{ledger: l, removals: j}).flush()
	fixture.Equal(t, "left in the journal", len(openJournal(j.dir).all()), 0)

	l = fixture.Must(openLedger(dir))
	fixture.Equal(t, "revoked", []bool{l.isRevoked("alice", "alice1"), l.isRevoked("alice", "alice2"), l.isRevoked("bob", "bob1")}, []bool{true, false, false})
	fixture.Equal(t, "unsent", l.unsent(), []string{"alice"})
	l.resetTo("another bucket")
	fixture.Equal(t, "unsent to a new bucket", len(l.unsent()), 2)
}

func TestTheJournalOutlastsACrash(t *testing.T) {
	dir := t.TempDir()
	fixture.Check(openJournal(dir).add("Zoë van Dam", []string{"an id/1"}, 100))
	fixture.Equal(t, "tombstones", openJournal(dir).all(), map[tombstone]int64{{"Zoë van Dam", "an id/1"}: 100})
}

func TestNoFileRevokesOrMakesTheLedgerForget(t *testing.T) {
	for what, file := range map[string]enroll.Details{"missing": {}, "older": {ID: "new", Revision: 1}, "revoked": {ID: "old", Revision: 9}} {
		l := fixture.Must(openLedger(t.TempDir()))
		l.addTombstones("alice", map[string]int64{"old": 100})
		l.noteFile("alice", enroll.Details{ID: "new", Revision: 2})
		l.setAgreed("alice", 7)
		l.noteFile("alice", file)
		fixture.Equal(t, what, []any{l.isRevoked("alice", "new"), l.expected("alice"), l.unsent()}, []any{false, expectation{id: "new", revision: 2}, []string{"alice"}})
	}
}

func TestALedgerOfTheFirstReleaseOpens(t *testing.T) {
	dir := t.TempDir()
	fixture.Write(filepath.Join(dir, "fleet/ledger.json"),
		`{"format":1,"bucket":"B","seen":9,"people":{"alice":{"id":"new","mark":"3@1700000000","revoked":{"old":100},"agreed":9},"bob":{"revoked":{"b":101}}}}`)
	l := fixture.Must(openLedger(dir))
	fixture.Equal(t, "ledger", []any{l.Seen, l.expected("alice"), l.isRevoked("alice", "old"), l.unsent()},
		[]any{uint64(9), expectation{id: "new", revision: 3}, true, []string{"bob"}})
}

func TestAnIllegibleEntryIsRememberedOverARestart(t *testing.T) {
	dir := t.TempDir()
	l := fixture.Must(openLedger(dir))
	l.setIllegible("person.1", "alice", true)
	fixture.Check(l.save())
	l = fixture.Must(openLedger(dir))
	fixture.Equal(t, "illegible", l.expected("alice").illegible, true)
	l.setIllegible("person.1", "", false)
	fixture.Equal(t, "illegible once it is read", l.expected("alice").illegible, false)
}
