package login

import (
	"os/user"
	"testing"

	"mien/enroll"
	"mien/internal/dev/fixture"
)

// accounts holds the uid of each name.
type accounts map[string]string

func (a accounts) lookup(name string) (*user.User, error) {
	if a[name] == "" {
		return nil, user.UnknownUserError(name)
	}
	return &user.User{Username: name, Uid: a[name]}, nil
}

var alice = &enroll.Entry{Name: "alice", Faces: "hers"}

func granted(t *testing.T) (*Rights, accounts) {
	r, known := Open(t.TempDir()), accounts{"alice": "1000"}
	r.lookup = known.lookup
	fixture.Check(r.Grant(alice.Name, alice.Faces))
	fixture.Equal(t, "once it is granted", r.Holders()(alice), true)
	return r, known
}

func TestARightIsForCertainFacesOnOneMachine(t *testing.T) {
	r, _ := granted(t)
	fixture.Equal(t, "other faces", r.Holders()(&enroll.Entry{Name: "alice", Faces: "others"}), false)
	fixture.Equal(t, "nobody", r.Holders()(nil), false)
	fixture.Says(t, r.Grant("bob", "his"), "no account called bob")
	r.machine = "another"
	fixture.Equal(t, "another machine", r.Holders()(alice), false)
}

func TestANewAccountInheritsNothing(t *testing.T) {
	r, known := granted(t)
	known["alice"] = "1001"
	fixture.Equal(t, "another uid", r.Holders()(alice), false)
	delete(known, "alice")
	fixture.Check(r.Prune())
	known["alice"] = "1000"
	fixture.Equal(t, "the same name and uid", r.Holders()(alice), false)
}

func TestAnEndedOrUnreadableRightDenies(t *testing.T) {
	r, _ := granted(t)
	fixture.Check(r.End("alice"))
	fixture.Equal(t, "ended", r.Holders()(alice), false)
	r, _ = granted(t)
	fixture.Write(r.path, "{")
	fixture.Equal(t, "unreadable", r.Holders()(alice), false)
	fixture.Says(t, r.Prune(), "logins.json cannot be read")
}
