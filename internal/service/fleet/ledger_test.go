package fleet

import (
	"os"
	"path/filepath"
	"testing"

	"mien/enroll"
	"mien/internal/dev/fixture"
)

func TestTheLedgerKeepsTombstonesAndWhatIsUnsentOverARestart(t *testing.T) {
	dir := t.TempDir()
	fixture.Check(os.Mkdir(filepath.Join(dir, enroll.PeopleDir), 0o700))
	l := fixture.Must(openLedger(dir))
	fixture.Must(l.checkFolder())
	for _, name := range []string{"alice", "bob"} {
		fixture.Check(l.noteLocalChange(name, enroll.Details{ID: name + "1"}))
		l.of(name).Agreed = 7
	}
	fixture.Check(l.noteLocalChange("alice", enroll.Details{}))
	fixture.Check(l.save())

	l = fixture.Must(openLedger(dir))
	fixture.Equal(t, "revoked", []bool{l.isRevoked("alice", "alice1"), l.isRevoked("alice", "alice2"), l.isRevoked("bob", "bob1")}, []bool{true, false, false})
	fixture.Equal(t, "unsent", l.unsent(), []string{"alice"})
	l.resetTo("another bucket")
	fixture.Equal(t, "unsent to a new bucket", len(l.unsent()), 2)
}
