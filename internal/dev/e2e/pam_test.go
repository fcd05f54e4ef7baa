package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"mien/api"
	"mien/enroll"
	"mien/internal/dev/fixture"
)

const (
	facePrompt = "Password, or Enter for face: "
	// What pamtester says of each result.
	authenticated = "successfully authenticated"
	unjudged      = "cannot retrieve authentication info"
	refused       = "Authentication failure"
	exhausted     = "exhausted maximum number"
)

// wrapping is held while pam_wrapper runs, whose copies can take one folder in /tmp.
var wrapping sync.Mutex

// A login is one run of libpam for the account nobody, whose password is "secret".
type login struct {
	service, options, typed string
	// alone leaves the password out of the stack, which shows the module's own result.
	alone bool
	// under is the program that starts pamtester, and flags are pamtester's.
	under, flags []string
	silent       bool
}

func (d *daemon) logsIn(l login, status int, phrases ...string) *process {
	d.t.Helper()
	if status == 0 { // the fallback would challenge, and a recording fails that
		d.leaveOutIfPassive(l.options)
	}
	wrapping.Lock()
	defer wrapping.Unlock()
	module := d.share(filepath.Join(fixture.Root(), "build/lib/pam_mien.so"), "pam_mien.so")
	stack := fmt.Sprintf("auth sufficient %s socket=%s %s\nauth required pam_exec.so expose_authtok quiet /bin/grep -qzx secret\n", module, d.socket(), l.options)
	if l.alone {
		stack, _, _ = strings.Cut(strings.Replace(stack, "sufficient", "required", 1), "\n")
	}
	if l.service == "" {
		l.service = "locker"
	}
	services := filepath.Join(d.dir, "pam.d")
	fixture.Check(os.MkdirAll(services, 0o755))
	fixture.Check(os.WriteFile(filepath.Join(services, l.service), []byte(stack+"\n"), 0o644))
	pamtester := []string{"env", "LD_PRELOAD=libpam_wrapper.so", "PAM_WRAPPER=1", "PAM_WRAPPER_SERVICE_DIR=" + services, "pamtester"}
	operation := map[bool]string{false: "authenticate", true: "authenticate(PAM_SILENT)"}[l.silent]
	args := slices.Concat(l.under, pamtester, l.flags, []string{l.service, "nobody", operation})
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stdin, command.SysProcAttr = d.dir, strings.NewReader(l.typed), &syscall.SysProcAttr{Credential: d.account}
	return start(d.t, command).exits(status, phrases...)
}

// seesNoChange checks that the password is asked for as if the module were not there.
func (d *daemon) seesNoChange(l login) {
	d.t.Helper()
	l.typed = "secret\n"
	d.logsIn(l, 0, "Password: ").saysNot("face")
}

// asRootAndNobody runs a test for a getty and for a screen locker, with the owner's face enrolled for login.
func asRootAndNobody(t *testing.T, test func(t *testing.T, root, caller *daemon)) {
	t.Parallel()
	for _, name := range []string{"root", "nobody"} {
		t.Run(name, func(t *testing.T) {
			root := startDaemon(t, camera("desk", talking))
			callers := map[string]*daemon{"root": root, "nobody": root.asLocalNobody()}
			root.mien("enroll", "nobody", "--login", "--from", quiet).exits(0)
			test(t, root, callers[name])
		})
	}
}

var byFace = login{options: "liveness=passive", typed: "\n", alone: true}

func TestPAMTakesAFaceOrThePassword(t *testing.T) {
	asRootAndNobody(t, func(t *testing.T, root, d *daemon) {
		d.logsIn(login{typed: "secret\n"}, 0, facePrompt, authenticated).saysNot("Password: ", "Look")
		d.logsIn(login{typed: "wrong\n"}, 1, facePrompt).saysNot("Password: ", "Look")
		d.logsIn(login{}, 1).saysNot("Look")
		root.saysNot("Verdict")
		d.logsIn(byFace, 0, facePrompt, "Look at the camera", authenticated)
		root.awaits("service=locker")
		silently := byFace
		silently.silent = true
		d.logsIn(silently, 0, authenticated).saysNot("Look", "hello")

		stranger := camera("desk", photoOf(t, astronaut))
		root.configure(stranger)
		root.awaits("Reloaded")
		d.logsIn(byFace, 1, refused)
		d.logsIn(login{typed: "\nsecret\n"}, 0, "not accepted", "Password: ", authenticated)
		root.configure("timeout = '1500ms'\n" + stranger)
		root.awaitsTimes("Reloaded", 2)
		root.failUntilLocked("nobody")
		d.logsIn(byFace, 1, exhausted).saysNot(facePrompt)
		d.logsIn(login{typed: "secret\n"}, 0, "locked", authenticated)

		root.mien("unlock", "nobody").exits(0)
		root.configure(camera("gone", "/dev/video99"))
		root.awaitStatus("the camera is gone", func(s api.Status) bool { return s.Cameras[0].Name == "gone" })
		d.logsIn(byFace, 1, "camera is not available", unjudged)
	})
}

func TestPAMChallengesWhatElevatesAndIgnoresRemoteLogins(t *testing.T) {
	asRootAndNobody(t, func(t *testing.T, root, d *daemon) {
		root.configure(camera("desk", motionless(t)))
		root.awaits("Reloaded")
		d.seesNoChange(login{flags: []string{"-I", "rhost=example.org"}})
		d.seesNoChange(login{under: []string{d.share(fixture.Must(exec.LookPath("sh")), "sshd"), "-c", `"$@"; exit`, "sh"}})
		d.seesNoChange(login{options: "liveness=none"})
		root.saysNot("Verdict")
		for _, service := range []string{"sudo", "su", "polkit-1"} {
			d.logsIn(login{service: service, options: "liveness=passive", typed: "\n", alone: true, silent: true}, 1, firstTurn, refused).saysNot("not accepted")
		}
	})
}

func TestPAMPassesOnlyFacesEnrolledForLoginHere(t *testing.T) {
	asRootAndNobody(t, func(_ *testing.T, root, d *daemon) {
		rights := fixture.Read(root.state("logins.json"))
		for _, field := range []string{`"uid":"`, `"machine":"`, `"[0-9a-f]{32}\b`} {
			fixture.Write(root.state("logins.json"), regexp.MustCompile(field).ReplaceAll(rights, []byte("${0}1")))
			d.seesNoChange(login{})
		}
		fixture.Write(root.state("logins.json"), rights)
		root.enroll("nobody", quiet)
		root.mien("list").exits(0, "yes")
		root.mien("set", "nobody", "--expires", "2020-01-01").exits(0, "login: true")
		d.seesNoChange(login{})
		root.mien("set", "nobody", "--expires", "never", "--no-login").exits(0, "login: false")
		d.seesNoChange(login{})
		d.curl("login?account=nobody", "-X", "POST").exits(0, "unavailable").saysNot("Look")

		// Even with the old right put back, a record made afresh is another one.
		root.mien("remove", "nobody").exits(0)
		d.seesNoChange(login{})
		root.enroll("nobody", quiet)
		fixture.Write(root.state("logins.json"), rights)
		d.seesNoChange(login{})

		root.mien("enroll", "no-such-account", "--login", "--from", astronaut).exits(2, "no account called")
		root.asNobody().curl("login?account=root").exits(0, "HTTP 403")
	})
}

func TestLoginIsNotGivenToFacesThatWereAddedEarlier(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("desk", talking))
	d.asLocalNobody()
	d.enroll("nobody", quiet)
	// Two people who pass for one at an enrolment cannot be had, so the other's faces are put into the record.
	d.mien("enroll", "other", "--from", astronaut).exits(0)
	d.stop()
	vault := fixture.Must(enroll.OpenVault(d.state("key"), d.state("")))
	open := func(name string) *enroll.Record {
		return fixture.Must(vault.OpenRecord(name, fixture.Read(d.record(name))))
	}
	record, other := open("nobody"), open("other")
	for i := range record.Samples {
		record.Samples[i].Embedding = other.Samples[0].Embedding
	}
	fixture.Write(d.record("nobody"), fixture.Must(vault.SealRecord("nobody", record)))
	fixture.Check(os.Remove(d.record("other")))
	d.restart()

	d.mien("enroll", "nobody", "--login", "--from", astronaut).exits(0, "faces kept: 13")
	d.logsIn(byFace, 1, refused)
	d.awaits("reason=no_match")
}

// impersonate answers each offer with ready, and each attempt with the given bytes. Without any it hangs.
func impersonate(t *testing.T, socket, answer string) io.Closer {
	listener := fixture.Must(net.Listen("unix", socket))
	fixture.Check(os.Chmod(socket, 0o666))
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if request, err := http.ReadRequest(bufio.NewReader(conn)); err == nil && request.Method == http.MethodGet {
				_, _ = io.WriteString(conn, "HTTP/1.0 200 OK\r\n\r\nready "+facePrompt+"\n")
			} else if _, _ = io.WriteString(conn, answer); answer == "" {
				<-t.Context().Done()
			}
			_ = conn.Close()
		}
	}()
	return listener
}

func TestPAMFallsBackOnThePassword(t *testing.T) {
	asRootAndNobody(t, func(t *testing.T, root, d *daemon) {
		fixture.Check(root.command.Process.Signal(syscall.SIGSTOP))
		d.seesNoChange(login{})
		fixture.Check(root.command.Process.Signal(syscall.SIGCONT))
		watcher := root.mien("watch")
		go func() {
			for t.Context().Err() == nil && !strings.Contains(watcher.String(), firstTurn) {
				fixture.Pause()
			}
			root.signal(syscall.SIGKILL)
		}()
		watcher.awaits("watching")
		d.logsIn(login{typed: "\nsecret\n"}, 0, "Look at the camera", "Password: ", authenticated).saysNot("not accepted")
		d.seesNoChange(login{})
		fixture.Check(os.Remove(d.socket()))
		d.seesNoChange(login{})

		const ok = "HTTP/1.0 200 OK\r\n\r\n"
		for _, answer := range []string{
			"", ok, ok + "granted\n", ok + "granted root\n", ok + "granted nobody", ok + "granted nobody\x00x\n", ok + "ready\n", "granted nobody\n",
			"HTTP/1.0 500 Oops\r\n\r\ngranted nobody\n", ok + "tell \x1b[2J\ngranted nobody\n", ok + strings.Repeat("x", 9000) + "\ngranted nobody\n",
			ok + strings.Repeat("\n", 9000) + "granted nobody\n",
		} {
			liar := impersonate(t, d.socket(), answer)
			d.logsIn(byFace, 1, facePrompt, unjudged).saysNot("\x1b")
			fixture.Check(liar.Close())
		}
		defer impersonate(t, d.socket(), ok+"tell %n%s\ngranted nobody\n").Close()
		d.logsIn(byFace, 0, "%n%s", authenticated)
	})
}

func TestPAMTrustsNoOrdinaryUsersDaemon(t *testing.T) {
	t.Parallel()
	root := startDaemon(t, "")
	nobody := root.asLocalNobody()
	root.mien("enroll", "nobody", "--login", "--from", astronaut).exits(0)
	root.logsIn(login{typed: "secret\n"}, 0, facePrompt)
	root.stop()
	run(t, "cp", "-r", filepath.Join(fixture.Root(), "build/bin"), filepath.Join(fixture.Root(), "build/share"), root.dir).exits(0)
	run(t, "chown", "-R", "nobody", root.dir).exits(0)
	nobody.client(filepath.Join(root.dir, "bin/miend"), "--config", root.configFile(), "--state-dir", root.state(""), "--socket", root.socket()).awaits("Ready")
	root.curl("login?account=nobody").exits(0, "ready")
	root.seesNoChange(login{})
	nobody.seesNoChange(login{})
}

func TestPAMChallengesInPlaceOfPassiveOnTheFallback(t *testing.T) {
	t.Parallel()
	if !fixture.Fallback() {
		t.Skip("the standard models offer it")
	}
	d := startDaemon(t, camera("desk", motionless(t)))
	d.asLocalNobody()
	d.mien("enroll", "nobody", "--login", "--from", quiet).exits(0)
	d.logsIn(byFace, 1, firstTurn, refused)
}
