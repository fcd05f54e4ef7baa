package e2e

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
	"mien/internal/service/caller"
)

// body returns curl's arguments for a request, as a form if there are files.
func body(request any, files ...string) []string {
	encoded := string(fixture.Must(json.Marshal(request)))
	if len(files) == 0 {
		return []string{"-d", encoded}
	}
	args := []string{"--form-string", "request=" + encoded}
	for _, file := range files {
		args = append(args, "-F", "file=@"+file)
	}
	return args
}

func TestCurlIsAClient(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking))
	d.curl("enroll", body(api.EnrollRequest{Name: "owner"}, quiet)...).exits(0, "HTTP 200", `"revision":1`)
	d.curlAttempt("verify", api.AttemptRequest{Name: "owner"}).exits(0, "HTTP 200", `"result":"granted"`)
	d.curlAttempt("identify", api.AttemptRequest{}, portrait).exits(0, "HTTP 200", `"reason":"no_match"`)
	d.curl("people").exits(0, `[{"name":"owner"`)
	d.curl("status").exits(0, `"people":1`)
	d.curl("openapi.yaml").exits(0, "openapi: 3")

	for _, request := range []string{"", "{", "[]", `{"name":1}`, `{"name":"owner","nmae":""}`, `{"name":"owner"} {"name":"bob"}`} {
		d.curl("verify", "-d", request).exits(0, "HTTP 400", `"error"`)
	}
	d.curlAttempt("identify", api.AttemptRequest{Name: "owner"}).exits(0, "HTTP 400")
	d.curl("enroll", "-F", "picture=@"+portrait).exits(0, "HTTP 400", "picture")
	d.curl("enroll", body(api.EnrollRequest{Name: "bob"}, slices.Repeat([]string{fixture.Write(d.state("byte"), "x")}, api.MaxUploadFiles+1)...)...).exits(0, "HTTP 413")
	d.curl("verify").exits(0, "HTTP 405")
	d.curl("people/..%2Fkey", "-X", "DELETE").exits(0, "HTTP 400")
	d.curl("people/owner", "-X", "DELETE").exits(0, "HTTP 200")
	d.curl("people/owner", "-X", "DELETE").exits(0, "HTTP 404")
}

// asNobody returns the daemon as an ordinary account calls it.
func (d *daemon) asNobody() *daemon {
	account, err := user.Lookup("nobody")
	if err != nil || os.Geteuid() != 0 {
		d.t.Skip("this needs root, and the account nobody")
	}
	ordinary := *d
	ordinary.account = &syscall.Credential{Uid: uint32(fixture.Must(strconv.Atoi(account.Uid))), Gid: uint32(fixture.Must(strconv.Atoi(account.Gid)))}
	return &ordinary
}

func (d *daemon) asLocalNobody() *daemon {
	nobody := d.asNobody()
	if err := (caller.Caller{PID: os.Getpid(), UID: int(nobody.account.Uid)}).Local(d.t.Context()); err != nil {
		d.t.Skip(err)
	}
	return nobody
}

// share copies a file to where every account can read and run it.
func (d *daemon) share(file, name string) string {
	path := filepath.Join(d.dir, name)
	run(d.t, "install", "-Dm755", file, path).exits(0) // written by us, a parallel fork could keep it busy
	return path
}

func TestOrdinaryAccountMayDoNothingElse(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking))
	nobody := d.asNobody()
	nobody.expectsRefusal = true
	d.enroll("alice", astronaut)
	picture := d.share(astronaut, "astronaut.png")
	for _, p := range []*process{
		nobody.curlAttempt("verify", api.AttemptRequest{Name: "alice"}),
		nobody.curlAttempt("verify", api.AttemptRequest{Name: "nobody", Camera: "front"}),
		nobody.curlAttempt("verify", api.AttemptRequest{Name: "nobody"}, picture),
		nobody.curlAttempt("identify", api.AttemptRequest{}),
		nobody.curl("enroll", body(api.EnrollRequest{Name: "nobody"})...),
		nobody.curl("people/alice", "-X", "DELETE"),
		nobody.curl("people"), nobody.curl("status"), nobody.curl("events"), nobody.curl("backup"), nobody.curl("people/alice", "-d", "{}"),
	} {
		p.exits(0, "HTTP 403")
	}
	nobody.curl("openapi.yaml").exits(0, "HTTP 200")
	nobody.client(d.share(program("mien"), "mien"), "--socket", d.socket(), "list").exits(1, "sudo", caller.AdminGroup)
	nobody.client("ls", d.state("people")).exits(2, "Permission denied")
	d.awaitPeople("alice")
}

func TestOrdinaryAccountVerifiesItselfLocallyAndSeesNoScores(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking))
	nobody := d.asLocalNobody()
	d.enroll("nobody", quiet)
	verdict := decoded[map[string]any](nobody.curlAttempt("verify", api.AttemptRequest{Name: "nobody"}).exits(0, `"granted"`))
	fixture.Equal(t, "fields", slices.Sorted(maps.Keys(verdict)), []string{"elapsed_ms", "frames", "person", "reason", "result"})

	remoteShell := d.share(fixture.Must(exec.LookPath("sh")), "sshd")
	nobody.client(remoteShell, "-c", `"$@"; exit`, "sh", d.share(program("mien"), "mien"), "--socket", d.socket(), "verify", "nobody").exits(1, "this login is remote")
}
