package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// The man of the webcam clip is enrolled from its quiet half, and verified on the half in which he talks.
var (
	quiet     = fixture.Sample("second-half.mp4")
	talking   = fixture.Sample("first-half.mp4")
	dog       = fixture.Sample("dog.mp4")
	astronaut = fixture.Sample("astronaut.png")
	portrait  = fixture.Sample("portrait.jpg")
)

// firstTurn starts the first prompt of a challenge.
var firstTurn = map[bool]string{false: "1 of 4: ", true: "1 of 6: "}[fixture.Fallback()]

// A daemon is a miend in a folder of its own, and a way to call it.
type daemon struct {
	*process
	dir   string
	flags []string
	// under is the command that starts the program.
	under   []string
	program string
	// account is whom the client runs as; nil for the test's own.
	account *syscall.Credential
	// expectsRefusal lets a test go on that asks for passive liveness only to be refused.
	expectsRefusal bool
}

// startDaemon starts miend with a config file of the given text.
func startDaemon(t testing.TB, config string, flags ...string) *daemon {
	t.Helper()
	// Unlike t.TempDir, this is short enough for a socket, and other accounts can reach it.
	d := &daemon{process: &process{t: t}, dir: fixture.Must(os.MkdirTemp("", "mien")), flags: flags, program: program("miend")}
	t.Cleanup(func() { fixture.Check(os.RemoveAll(d.dir)) })
	fixture.Check(os.Chmod(d.dir, 0o755))
	d.configure(config)
	d.process = d.launch(t)
	d.awaits("Ready")
	return d
}

func (d *daemon) launch(t testing.TB) *process {
	t.Helper()
	args := slices.Concat(d.under, []string{d.program, "--config", d.configFile(), "--state-dir", d.state(""), "--socket", d.socket()}, d.flags)
	p := run(t, args[0], args[1:]...)
	t.Cleanup(p.logIfFailed)
	return p
}

// restart launches a daemon that has ended.
func (d *daemon) restart() {
	d.t.Helper()
	d.process = d.launch(d.t)
	d.awaits("Ready")
}

func (d *daemon) socket() string            { return filepath.Join(d.dir, "sock") }
func (d *daemon) configFile() string        { return filepath.Join(d.dir, "etc/mien.toml") }
func (d *daemon) state(name string) string  { return filepath.Join(d.dir, "state", name) }
func (d *daemon) record(name string) string { return d.state("people/" + name + ".mien") }

// configure gives a camera the longest timeout unless the text has one, so that no grant is missed on a busy machine.
func (d *daemon) configure(text string) {
	d.leaveOutIfPassive(text)
	if (strings.Contains(text, "[[camera]]") || slices.Contains(d.flags, "--camera")) && !strings.Contains(text, "timeout") {
		text = fmt.Sprintf("timeout = '%v'\n%s", api.MaxTimeout, text)
	}
	fixture.Write(d.configFile(), text)
}

var asksForPassive = regexp.MustCompile(`liveness\W+passive|lockers on`)

// leaveOutIfPassive ends a test on the fallback at the first config or command that needs what it refuses.
func (d *daemon) leaveOutIfPassive(words ...string) {
	if fixture.Fallback() && !d.expectsRefusal && asksForPassive.MatchString(strings.Join(words, " ")) {
		d.t.Skip("the rest needs passive liveness, which the fallback refuses")
	}
}

func camera(name, source string) string {
	return fmt.Sprintf("[[camera]]\nname = %q\nsource = %q\n", name, source)
}

func (d *daemon) client(name string, args ...string) *process {
	d.t.Helper()
	d.leaveOutIfPassive(args...)
	command := exec.Command(name, args...)
	command.Dir, command.Env, command.SysProcAttr = d.dir, []string{}, &syscall.SysProcAttr{Credential: d.account}
	return start(d.t, command)
}

func (d *daemon) mien(args ...string) *process {
	d.t.Helper()
	return d.client(program("mien"), append([]string{"--socket", d.socket()}, args...)...)
}

// curl prints the body, and the HTTP status to standard error.
func (d *daemon) curl(path string, args ...string) *process {
	d.t.Helper()
	return d.client("curl", append(args, "-sS", "-w", "%{stderr}HTTP %{http_code}", "--unix-socket", d.socket(), "http://mien/v1/"+path)...)
}

// attempt runs verify or identify. It asks for the least liveness that there
// is, unless the arguments name a level.
func (d *daemon) attempt(args ...string) *process {
	d.t.Helper()
	switch {
	case slices.Contains(args, "--liveness"):
		return d.mien(args...)
	case slices.Contains(args, "--from"):
		return d.mien(append(args, "--skip-liveness")...)
	}
	return d.mien(append(args, "--liveness", "passive")...)
}

// curlAttempt is attempt through curl, on the files or else at the camera.
func (d *daemon) curlAttempt(path string, request api.AttemptRequest, files ...string) *process {
	d.t.Helper()
	if request.SkipLiveness = len(files) > 0; !request.SkipLiveness {
		request.Liveness = api.Passive
	}
	return d.curl(path, body(request, files...)...)
}

// decides checks the reason of an attempt, and the result and exit status that go with it.
func (d *daemon) decides(want api.Reason, args ...string) api.Verdict {
	d.t.Helper()
	status := map[api.Result]int{api.Granted: 0, api.Denied: 1, api.Unavailable: 3}[want.Result()]
	return decoded[api.Verdict](d.attempt(append(args, "--json")...).exits(status, fmt.Sprintf(`"result":%q,"reason":%q`, want.Result(), want)))
}

func (d *daemon) enroll(name, file string) {
	d.t.Helper()
	d.mien("enroll", name, "--from", file).exits(0, "enrolled "+name)
}

func (d *daemon) status() api.Status {
	d.t.Helper()
	return decoded[api.Status](d.mien("status", "--json").exits(0))
}

func (d *daemon) awaitStatus(what string, holds func(api.Status) bool) {
	d.t.Helper()
	fixture.Eventually(d.t, what, func() bool { return holds(d.status()) })
}

// awaitFault waits for a fault in the status and in the log.
func (d *daemon) awaitFault(phrase string) {
	d.t.Helper()
	d.awaitStatus("a fault says "+phrase, func(s api.Status) bool { return strings.Contains(strings.Join(s.Faults, "\n"), phrase) })
	d.awaits(phrase)
}

// awaitPeople waits until just these people are listed, all of them readable.
func (d *daemon) awaitPeople(want ...string) {
	d.t.Helper()
	fixture.Eventually(d.t, fmt.Sprint("the people are ", want), func() bool {
		people := decoded[[]api.Person](d.mien("list", "--json").exits(0))
		return slices.EqualFunc(people, want, func(p api.Person, name string) bool { return p.Name == name && p.Fault == "" })
	})
}

func (d *daemon) stop() {
	d.t.Helper()
	d.signal(syscall.SIGTERM).exits(0)
}
