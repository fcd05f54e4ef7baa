package e2e

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mien/internal/dev/fixture"
)

// A desktop is a machine in namespaces of its own, with real lockers and a private PAM folder. All that runs there ends with the test.
type desktop struct {
	t   testing.TB
	pid int
}

// startDesktop takes a folder that every account can read.
func startDesktop(t testing.TB, dir, moduleOptions string) *desktop {
	if err := exec.Command("unshare", "--mount", "--pid", "--net", "--fork", "true").Run(); err != nil {
		t.Skip("this needs root, and namespaces")
	}
	scratch, module := filepath.Join(dir, "desktop"), filepath.Join(dir, "pam_mien.so")
	run(t, "install", "-d", scratch).exits(0)
	run(t, "install", filepath.Join(fixture.Root(), "build/lib/pam_mien.so"), module).exits(0)
	machine := run(t, "unshare", "--mount", "--pid", "--net", "--fork", "--kill-child", "--mount-proc", filepath.Join(fixture.Root(), "internal/dev/scripts/desktop.sh"),
		filepath.Join(fixture.Root(), "build/desktop"), scratch, module+" "+moduleOptions)
	machine.awaits("ready")
	return &desktop{t, machine.command.Process.Pid}
}

func (k *desktop) command(args ...string) *exec.Cmd {
	namespaces := fmt.Sprintf("/proc/%d/ns/", k.pid)
	command := exec.Command("nsenter", append([]string{"--mount=" + namespaces + "mnt", "--net=" + namespaces + "net", "--pid=" + namespaces + "pid_for_children"}, args...)...)
	command.Env = []string{"PATH=/usr/sbin:/usr/bin", "HOME=/run/home", "XDG_RUNTIME_DIR=/run/home", "DISPLAY=:0", "LANG=C.UTF-8"}
	return command
}

func (k *desktop) asRoot(args ...string) *process { return start(k.t, k.command(args...)) }

func (k *desktop) asUser(args ...string) *process {
	return k.asRoot(append([]string{"setpriv", "--reuid=owner", "--regid=owner", "--clear-groups"}, args...)...)
}

// awaits waits until a shell command succeeds.
func (k *desktop) awaits(condition string) {
	k.t.Helper()
	k.asRoot("sh", "-c", "until "+condition+"; do sleep 0.1; done").exits(0)
}

// failures counts the wrong passwords that pam_faillock has noted.
func (k *desktop) failures() int {
	return strings.Count(k.asRoot("faillock", "--user", "owner").exits(0).String(), " V\n")
}

func (k *desktop) startX() {
	k.asRoot("Xvfb", ":0", "-nolock", "-ac", "-noreset")
	k.awaits("xdotool getmouselocation")
}

// types presses the keys of a text under X, and then Enter.
func (k *desktop) types(text string) { k.asUser("xdotool", "type", text+"\r").exits(0) }
