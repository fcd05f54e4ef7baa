package e2e

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestARecordHasGroupsAndAnExpiry(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.mien("enroll", "alice", "--from", astronaut, "--groups", "staff, @night", "--expires", "2020-02-28").exits(0)
	d.mien("list").exits(0, "2020-02-28", "night,staff", fixture.Must(user.Current()).Username)
	d.decides(api.Expired, "verify", "alice", "--from", astronaut)
	d.mien("set", "alice", "--expires", "never").exits(0, "night, staff", "never")
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
	d.mien("set", "alice", "--groups", "").exits(0, "groups: none")
	d.mien("set", "alice", "--expires", "soon").exits(2, "2030-12-31")
	d.mien("set", "alice", "--groups", "a/b").exits(2, "a group")
	d.mien("set", "bob", "--groups", "staff").exits(1, "not enrolled")
	d.mien("set", "..").exits(2)
}

func TestABackupRestoresOnAnotherMachine(t *testing.T) {
	t.Parallel()
	old, fresh, dir := startDaemon(t, ""), startDaemon(t, ""), t.TempDir()
	old.mien("enroll", "alice", "--from", astronaut, "--groups", "staff").exits(0)
	old.mien("enroll", fixture.Must(user.Current()).Username, "--login", "--from", portrait).exits(0)
	file, passphrase := filepath.Join(dir, "backup"), "--passphrase-file="+fixture.Write(filepath.Join(dir, "right"), "open sesame\n")
	old.mien("backup", file).exits(2, "--passphrase-file")
	old.mien("backup", file, passphrase).exits(0, "people: 2")
	saved := fixture.Read(file)
	fixture.Equal(t, "it is readable", bytes.Contains(saved, []byte("alice")), false)

	fresh.mien("restore", file, "--passphrase-file", fixture.Write(filepath.Join(dir, "wrong"), "guess")).exits(2, "passphrase")
	fresh.mien("restore", fixture.Write(filepath.Join(dir, "cut"), saved[:len(saved)-9]), passphrase).exits(2, "cannot be opened")
	fresh.curl("restore", "-d", `{"format":99}`).exits(0, "HTTP 400", "format 99")
	fresh.awaitPeople()
	fresh.mien("restore", file, "--passphrase-file", fixture.Write(filepath.Join(dir, "windows"), "\ufeffopen sesame\r\n")).exits(0, "restored 2")
	fresh.decides(api.Match, "verify", "alice", "--from", astronaut)
	fresh.mien("list").exits(0, "staff").saysNot("yes")
	fresh.mien("restore", file, passphrase).exits(0, "restored 0; kept 2")

	fixture.Check(os.Truncate(old.record("alice"), 99))
	old.mien("backup", file, passphrase).exits(3, "left as it is", "lacks alice")
	fixture.Equal(t, "the last good backup", fixture.Read(file), saved)
}

// atATerminal runs mien with arguments that need no quotes, and answers each question about a passphrase.
func (d *daemon) atATerminal(args string, answers ...string) *process {
	d.t.Helper()
	command := exec.Command("script", "--quiet", "--return", "--command", fmt.Sprintf("'%s' --socket %s %s", program("mien"), d.socket(), args), os.DevNull)
	command.Dir = d.dir
	keyboard := fixture.Must(command.StdinPipe())
	p := start(d.t, command)
	for i, answer := range answers {
		p.awaitsTimes(": ", i+1)
		fixture.Must(io.WriteString(keyboard, answer+"\n"))
	}
	return p
}

func TestABackupAsksForItsPassphrase(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("alice", astronaut)
	d.atATerminal("backup people.backup", "open sesame", "open barley").exits(2, "differ")
	d.atATerminal("backup people.backup", "open sesame", "open sesame").exits(0, "people: 1")
	d.mien("remove", "alice").exits(0)
	d.atATerminal("restore people.backup --removed alice", "open sesame").exits(0, "restored 1")
	d.awaitPeople("alice")
}
