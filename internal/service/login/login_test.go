package login

import (
	"errors"
	"fmt"
	"os/user"
	"path/filepath"
	"testing"

	"mien/capture"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/support/files"
)

// A machine has one account and one record, both called alice.
type machine struct {
	*Rights
	record enroll.Record
	uid    string
	// down is what the lookup of accounts fails with.
	down error
}

func (m *machine) Record(string) (*enroll.Record, files.Stamp, error) {
	return &m.record, files.Stamp{}, nil
}

func face(crop string) []enroll.Sample { return []enroll.Sample{{Crop: []byte(crop)}} }

const withAlice, withoutAlice = "root:x:0:0:::\nalice:x:1000:1000:::\n", "root:x:0:0:::\n"

func newMachine(t *testing.T, passwd string) *machine {
	m := &machine{uid: "1000", record: enroll.Record{Details: enroll.Details{ID: "A"}, Samples: face("by another")}}
	m.Rights = Open(t.TempDir(), m)
	m.accounts = accounts{fixture.Write(filepath.Join(t.TempDir(), "passwd"), passwd), func(string) (*user.User, error) {
		return &user.User{Username: "alice", Uid: m.uid}, m.down
	}}
	m.enrol("by root")
	return m
}

func (m *machine) enrol(crop string) {
	m.record.Samples = append(m.record.Samples, face(crop)...)
	fixture.Check(m.Grant(&enroll.Entry{Name: "alice", Details: m.record.Details}, face(crop)))
}

func (m *machine) logsIn(t *testing.T, when string, crops ...string) {
	t.Helper()
	var want []enroll.Digest
	for _, crop := range crops {
		want = append(want, face(crop)[0].Digest("A"))
	}
	fixture.Equal(t, when, m.Faces("alice"), want)
}

func TestOnlyTheFacesThatRootEnrolledLogIn(t *testing.T) {
	m := newMachine(t, withAlice)
	m.record.Samples = append(m.record.Samples, face("from another door")...)
	m.enrol("with glasses")
	m.logsIn(t, "among others", "by root", "with glasses")
	fixture.Equal(t, "holders", m.Holders(), []string{"alice"})
	fixture.Says(t, m.Possible("bob"), "no account called bob")
	m.record.ID = "B"
	m.logsIn(t, "in a record made afresh")
	m.record.ID, m.machine = "A", "another"
	m.logsIn(t, "on another machine")
}

func TestANewAccountInheritsNothing(t *testing.T) {
	m := newMachine(t, withAlice)
	m.uid = "1001"
	m.logsIn(t, "another uid")
	m.uid, m.down = "1000", user.UnknownUserError("alice")
	fixture.Write(m.accounts.file, withoutAlice)
	fixture.Check(m.Prune())
	m.down = nil
	m.logsIn(t, "the same name and uid")
}

func TestADirectoryThatIsDownErasesNothing(t *testing.T) {
	for _, passwd := range []string{withAlice, withoutAlice} {
		m := newMachine(t, passwd)
		for _, m.down = range []error{errors.New("connection refused"), user.UnknownUserError("alice")} {
			fixture.Check(m.Prune())
			m.logsIn(t, "meanwhile")
		}
		m.down = nil
		m.logsIn(t, "once it is back", "by root")
	}
}

func TestAnEndedOrUnreadableRightDenies(t *testing.T) {
	m := newMachine(t, withAlice)
	fixture.Check(m.End("alice"))
	m.logsIn(t, "ended")
	m.enrol("again")
	fixture.Write(m.path, "{")
	m.logsIn(t, "unreadable")
	fixture.Says(t, m.Prune(), "logins.json cannot be read")
}

func TestARightOfFormat1OutlivesNewEmbeddings(t *testing.T) {
	m := newMachine(t, withAlice)
	m.record.Samples = []enroll.Sample{{Crop: []byte("old"), Format1Embedding: fixture.Must(capture.Embedding{127: 1}.MarshalBinary())}}
	fixture.Write(m.path, fmt.Sprintf(`{"format":1,"rights":{"alice":{"machine":%q,"uid":"1000","faces":"8bc5c3a357eb995ab6f8cdc6e649c4e2"}}}`, m.machine))
	fixture.Check(m.Prune())
	m.record.Samples[0] = enroll.Sample{Crop: []byte("old"), Embedding: capture.Embedding{1}}
	m.logsIn(t, "migrated", "old")
}
