package e2e

import (
	"archive/zip"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// memberPhotos makes a folder with a good photo of Eileen, and a small one of João Mota.
func memberPhotos(t testing.TB) string {
	dir := filepath.Dir(ffmpeg(t, "João Mota.JPG", "-i", quiet, "-frames:v", "1", "-f", "mjpeg"))
	fixture.Write(filepath.Join(dir, "eileen.png"), fixture.Read(astronaut))
	return dir
}

func (d *daemon) person(name string) api.Person {
	d.t.Helper()
	return decoded[api.Dossier](d.curl("people/"+strings.ReplaceAll(name, " ", "%20")).exits(0, "HTTP 200")).Person
}

func TestMembersAreImportedOnceAndFollowTheirIDs(t *testing.T) {
	t.Parallel()
	d, photos := startDaemon(t, ""), memberPhotos(t)
	imports := func(list string, flags ...string) *process {
		return d.mien(append([]string{"import", fixture.Write(filepath.Join(t.TempDir(), "list.csv"), list), "--photos", photos}, flags...)...)
	}
	const list = "\ufeffID;Name;Groups;Badge;Expires\r\n1;Eileen;staff;0042;31.12.2099\r\n2;João Mota;;;\r\n"
	imports(list, "--dry-run").exits(0, "2 added", "nothing was changed")
	d.awaitPeople()
	imports(list+"3;Nobody;;;\r\n", "--consent", "signed form").exits(1, "2 added", `line 4, "Nobody": there is no picture`, `"João Mota": the photo is poor`)
	imports(list).exits(0, "0 added, 0 changed, 0 removed, 2 unchanged")
	eileen := d.person("Eileen")
	fixture.Equal(t, "her record", []any{eileen.Faces, eileen.Revision, eileen.Badge, eileen.Consent.How}, []any{1, 1, "0042", "signed form"})
	d.mien("list").exits(0, "2099-12-31").saysNot("2100")
	imports(d.mien("list", "--csv").exits(0, "Eileen,1,staff,0042,,2099-12-31,").stdout.String()).exits(0, "2 unchanged")

	const dated = "name,id,starts,expires\nEileen,1,2020-01-20,73050\n" // 2099-12-31, as a spreadsheet counts days
	imports(dated).exits(0, "1 changed")
	abroad := func(args ...string) *process {
		return d.client("env", append([]string{"TZ=Pacific/Chatham", program("mien"), "--socket", d.socket()}, args...)...)
	}
	abroad("list", "--csv").exits(0, ",2020-01-20,2099-12-31,")
	abroad("import", fixture.Write(filepath.Join(t.TempDir(), "list.csv"), dated), "--photos", photos).exits(0, "0 changed")

	d.decides(api.Match, "verify", "Eileen", "--from", astronaut)
	imports("name,id\n=Eileen C,1\n", "--prune").exits(0, "1 changed, 1 removed")
	d.awaitPeople("=Eileen C")
	d.decides(api.Match, "verify", "=Eileen C", "--from", astronaut)
	d.stop()
	d.restart()
	fixture.Equal(t, "her grants", d.mien("log", "--person", "=Eileen C", "--result", "granted", "--csv").exits(0).count(",verdict,'=Eileen C,"), 2)
	d.mien("log").exits(0, "enrolled with consent, of somebody who is not enrolled now").saysNot("Mota")

	out := filepath.Join(t.TempDir(), "eileen.zip")
	d.mien("export", "=Eileen C", "--out", out).exits(0, "faces: 1")
	d.mien("export", "=Eileen C", "--out", out).exits(2, "is there already")
	archive := fixture.Must(zip.OpenReader(out))
	defer archive.Close()
	fixture.Says(t, string(fixture.Must(fs.ReadFile(archive, "person.txt"))), "Badge: 0042", "signed form", "Expires: 2099-12-31")
	fixture.Says(t, string(fixture.Must(fs.ReadFile(archive, "face-01.jpg"))), "\xff\xd8\xff")
}

func TestNobodyIsGrantedBeforeTheirStartOrWhileSuspended(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("alice", astronaut)
	for flag, reason := range map[string]api.Reason{"--starts": api.NotStarted, "--suspend-until": api.Suspended} {
		d.mien("set", "alice", flag, "2099-01-01").exits(0, "2099-01-01")
		d.decides(reason, "verify", "alice", "--from", astronaut)
		d.decides(reason, "identify", "--from", astronaut)
		d.mien("set", "alice", flag, "now").exits(0)
		d.decides(api.Match, "verify", "alice", "--from", astronaut)
	}
}

func TestABadgeNamesItsHolderAndAPassRunsOut(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking)+passiveDoor+"badge_only = true\nallow = ['visitor']")
	d.mien("enroll", "visitor", "--from", quiet, "--badge", "0042", "--entries", "2").exits(0)
	d.mien("enroll", "alice", "--from", astronaut, "--badge", "42").exits(1, "belongs to visitor")
	d.mien("verify", "--badge", "43", "--door", "front").exits(1, "not_enrolled")
	d.mien("verify", "42", "--door", "front").exits(0, "granted visitor")
	d.mien("verify", "--badge", "0042", "--door", "front").exits(0, "granted visitor")
	fixture.Eventually(t, "the pass is used up", func() bool { return *d.person("visitor").Entries == 0 })
	d.mien("verify", "42", "--door", "front").exits(1, "expired")
	d.mien("door", "check", "front", "visitor").exits(1, "no entries left")
}

func TestOnlyTheConfigStartsRetention(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.mien("enroll", "long gone", "--from", astronaut, "--expires", "2020-01-01").exits(0)
	d.enroll("owner", quiet)
	d.stop()
	d.restart()
	d.awaitPeople("long gone", "owner")
	d.configure("[retention]\nexpired_days = 30\nlog_days = 90")
	d.awaitPeople("owner")
	d.awaits("by=retention")
	d.mien("log").exits(0, "enrolled owner").saysNot("long gone")
}

func TestARenamingReachesTheFleetAndCanBeUndone(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	a, b := s.door(s.URL(), ""), s.door(s.URL(), "")
	a.mien("enroll", "alice", "--from", astronaut, "--badge", "7").exits(0)
	for _, names := range [][2]string{{"alice", "Eileen"}, {"Eileen", "alice"}} {
		everyDoor([]*daemon{a, b}, names[0])
		a.awaitsStep()
		a.mien("set", names[0], "--rename", names[1]).exits(0)
		everyDoor([]*daemon{a, b}, names[1])
		b.decides(api.Match, "verify", names[1], "--from", astronaut)
		a, b = b, a
	}
	fixture.Equal(t, "the badge", b.person("alice").Badge, "7")
}

func TestAFleetSharesItsLogAndErasesARemovedName(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	a, b := s.door(s.URL(), "name = 'gate'"), s.door(s.URL(), "name = 'yard'")
	a.enroll("Eileen", astronaut)
	a.enroll("bob", portrait)
	b.awaitPeople("Eileen", "bob")
	a.decides(api.Match, "verify", "Eileen", "--from", astronaut)
	b.decides(api.Match, "verify", "Eileen", "--from", astronaut)
	for _, d := range []*daemon{a, b} {
		fixture.Eventually(t, "both grants are in the log", func() bool { return d.mien("log", "--person", "Eileen").exits(0).count("granted Eileen") == 2 })
	}
	b.mien("log").exits(0, "on gate").saysNot("on yard")

	b.mien("remove", "Eileen").exits(0)
	fixture.Eventually(t, "the removal is in the other's log", func() bool {
		return a.mien("log").exits(0).count("removed, of somebody who is not enrolled now, on yard") == 1
	})
	a.awaitPeople("bob")
	a.mien("log").exits(0, "enrolled bob").saysNot("Eileen")
	fixture.Equal(t, "names in the stream", []bool{strings.Contains(s.audit(), "Eileen"), strings.Contains(s.audit(), "bob")}, []bool{false, true})
}
