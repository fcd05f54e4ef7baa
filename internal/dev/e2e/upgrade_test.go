package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"testing"

	"mien/api"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/support/files"
)

var releasedPeople = []string{"s01", "s04", "s06", "s08", "s09", "s10", "s11", "s12", "s13", "s14"}

func released(t testing.TB, name string) string { return fixture.Data(t, "../released/e8efaf9/"+name) }

func openRecord(key, name, path string) *enroll.Record {
	return fixture.Must(fixture.Must(enroll.NewVault(fixture.Read(key))).OpenRecord(name, fixture.Read(path)))
}

func (d *daemon) stored(name string) *enroll.Record {
	return openRecord(d.state("key"), name, d.record(name))
}

func (d *daemon) awaitsRebuild() {
	d.t.Helper()
	d.awaitStatus("the records are rebuilt", func(s api.Status) bool { return s.Rebuilding == 0 })
}

// carriesOnTheRelease checks that the released people are all there, rebuilt once and for all, and recognised.
func (d *daemon) carriesOnTheRelease() {
	t, stamps := d.t, map[string]files.Stamp{}
	d.awaitPeople(releasedPeople...)
	d.awaitsRebuild()
	for _, name := range releasedPeople {
		old, now := openRecord(released(t, "state/key"), name, released(t, "state/people/"+name+".mien")), d.stored(name)
		fixture.Equal(t, name+"'s groups and expiry", []any{now.Groups, now.Expires}, []any{old.Groups, old.Expires})
		fixture.Equal(t, name+"'s id, revision and format", []any{now.ID, now.Revision, now.Format}, []any{old.ID, old.Revision, 2})
		fixture.Equal(t, name+"'s faces are kept", slices.EqualFunc(now.Samples, old.Samples, func(a, b enroll.Sample) bool { return slices.Equal(a.Crop, b.Crop) }), true)
		fixture.Says(t, d.status().Recogniser, "("+now.Embedder+")")
		stamps[name] = files.StampOf(fixture.Must(os.Stat(d.record(name))))
	}
	d.stop()
	d.restart()
	for _, name := range releasedPeople {
		if !fixture.Fallback() {
			picture := otherDay(t, "probe", name)[1]
			d.decides(api.Match, "verify", name, "--from", picture)
			fixture.Equal(t, "the one named", d.decides(api.Match, "identify", "--from", picture).Person, name)
		}
		fixture.Equal(t, name+"'s file after a restart", files.StampOf(fixture.Must(os.Stat(d.record(name)))), stamps[name])
	}
	fixture.Equal(t, "faults", d.status().Faults, []string{})
}

func TestTheReleasedStateOpensWhole(t *testing.T) {
	t.Parallel()
	state, d := released(t, "state"), startDaemon(t, "")
	d.stop()
	fixture.Check(os.RemoveAll(d.state("")))
	run(t, "cp", "-r", state, d.state("")).exits(0)
	run(t, "chmod", "-R", "u+w,go=", d.state("")).exits(0)
	d.restart()
	d.carriesOnTheRelease()
}

func TestTheReleasedBackupOpensWhole(t *testing.T) {
	t.Parallel()
	backup, d := released(t, "people.backup"), startDaemon(t, "")
	d.mien("restore", backup, "--passphrase-file", released(t, "passphrase")).exits(0, "restored 10")
	d.carriesOnTheRelease()
}

func TestALoginRightOfFormat1SurvivesTheRebuildOfItsRecord(t *testing.T) {
	t.Parallel()
	if os.Geteuid() != 0 {
		t.Skip("only root enrols for login")
	}
	d := startDaemon(t, "")
	d.mien("enroll", "nobody", "--login", "--from", astronaut).exits(0)
	d.stop()

	record := d.stored("nobody")
	old := enroll.Sample{Crop: record.Samples[0].Crop, Format1Embedding: make([]byte, 4*128), Quality: 1}
	record.Format, record.Embedder, record.Samples = 0, "an old network", []enroll.Sample{old}
	fixture.Write(d.record("nobody"), fixture.Must(fixture.Must(enroll.NewVault(fixture.Read(d.state("key")))).SealRecord("nobody", record)))
	var logins struct {
		Rights map[string]struct{ Machine, UID string }
	}
	fixture.Check(files.ReadJSON(d.state("logins.json"), 2, &logins))
	right, digest := logins.Rights["nobody"], sha256.Sum256(slices.Concat([]byte(record.ID), old.Crop, old.Format1Embedding))
	fixture.Write(d.state("logins.json"), fmt.Sprintf(`{"format":1,"rights":{"nobody":{"machine":%q,"uid":%q,"faces":"%x"}}}`, right.Machine, right.UID, digest[:16]))

	for range 2 {
		d.restart()
		d.awaitsRebuild()
		fixture.Equal(t, "the old embedding", d.stored("nobody").Samples[0].Format1Embedding, nil)
		fixture.Equal(t, "the right", decoded[[]api.Person](d.mien("list", "--json").exits(0))[0].Login, true)
		d.stop()
	}
}
