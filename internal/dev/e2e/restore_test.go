package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// backedUp enrols alice and bob, and returns the arguments that name their backup.
func backedUp(t *testing.T, d *daemon) (file, passphrase string) {
	d.mien("enroll", "alice", "--from", astronaut, "--groups", "vault").exits(0)
	d.enroll("bob", portrait)
	file, passphrase = filepath.Join(d.dir, "backup"), "--passphrase-file="+fixture.Write(filepath.Join(t.TempDir(), "passphrase"), "open sesame")
	d.mien("backup", file, passphrase).exits(0, "people: 2")
	return file, passphrase
}

func TestABackupSurvivesALossAndMendsIt(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	file, passphrase := backedUp(t, d)
	good := fixture.Read(file)
	fixture.Check(os.RemoveAll(d.state("people")))
	d.mien("backup", file, passphrase).exits(1, "nobody is enrolled", "left as it is")
	fixture.Equal(t, "the backup", fixture.Read(file), good)
	d.mien("restore", file, passphrase).exits(0, "restored 2", "added", "alice, bob")

	fixture.Check(os.Truncate(d.record("bob"), 99))
	d.mien("restore", file, passphrase).exits(0, "restored 1; kept 1", "repaired", "bob")
	d.stop()
	fixture.Write(d.state("key"), strings.Repeat("n", 32))
	d.restart()
	d.mien("restore", file, passphrase).exits(0, "restored 2; kept 0")
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
}

func TestARestoreLeavesTheRemovedOutUnlessAsked(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	file, passphrase := backedUp(t, d)
	fixture.Check(os.Truncate(d.record("bob"), 99))
	d.mien("remove", "alice").exits(0)
	d.mien("remove", "bob").exits(0)
	d.mien("restore", file, passphrase).exits(0, "restored 0", "alice, bob", "--removed")
	d.mien("restore", file, passphrase, "--removed", "carol").exits(2, `"carol" is not in the backup`)
	d.awaitPeople()
	d.mien("restore", file, passphrase, "--removed", "alice").exits(0, "restored 1")
	d.awaitPeople("alice")
}

func TestARestoreInAFleetBringsBackOnlyWhomItIsAskedFor(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	a, b := s.door(s.URL(), ""), s.door(s.URL(), "")
	file, passphrase := backedUp(t, a)
	b.awaitPeople("alice", "bob")
	b.mien("remove", "alice").exits(0)
	a.awaitPeople("bob")
	a.mien("restore", file, passphrase).exits(0, "restored 0; kept 1", "alice")
	a.mien("restore", file, passphrase, "--removed", "alice").exits(0, "restored 1")
	b.awaitPeople("alice", "bob")
	a.awaitsStep()
	a.decides(api.Match, "verify", "alice", "--from", astronaut)
}
