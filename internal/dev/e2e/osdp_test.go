package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"mien/api"
	"mien/internal/dev/fixture"
)

// A serialLine is a pseudo-terminal, with LibOSDP's control panel at the far end.
type serialLine struct {
	t      *testing.T
	far    *os.File
	device string
}

func newSerialLine(t *testing.T) *serialLine {
	far := fixture.Must(os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0))
	t.Cleanup(func() { _ = far.Close() })
	fixture.Check(unix.IoctlSetPointerInt(int(far.Fd()), unix.TIOCSPTLCK, 0))
	return &serialLine{t, far, fmt.Sprint("/dev/pts/", fixture.Must(unix.IoctlGetInt(int(far.Fd()), unix.TIOCGPTN)))}
}

func peer(name string, args ...string) *exec.Cmd {
	return exec.Command(python, append([]string{filepath.Join(fixture.Root(), "internal/dev/peers", name)}, args...)...)
}

func (l *serialLine) panel(key, colour string) *process {
	command := peer("panel.py", key, colour)
	command.ExtraFiles = []*os.File{l.far}
	return start(l.t, command)
}

// connect starts a panel, and again if a busy machine has made it miss the handshake, after which it would wait for minutes.
func (l *serialLine) connect(d *daemon, key, colour string) (panel *process) {
	l.t.Helper()
	panel = l.panel(key, colour)
	fixture.Eventually(l.t, "the panel is connected", func() bool {
		if strings.Contains(panel.String(), "Going offline") {
			panel.signal(syscall.SIGKILL)
			panel = l.panel(key, colour)
		}
		return strings.Contains(panel.stdout.String(), "secure") && faultless(d.status())
	})
	return panel
}

// awaitOpening waits for the event that ends the nth grant.
func (d *daemon) awaitOpening(n int) (opening api.Event) {
	d.t.Helper()
	fixture.Eventually(d.t, fmt.Sprint("grant ", n, " has ended"), func() bool {
		openings := slices.DeleteFunc(decoded[[]api.Event](d.curl("history").exits(0)), func(e api.Event) bool { return e.Lock() == nil })
		slices.SortFunc(openings, func(a, b api.Event) int { return a.Time.Compare(b.Time) })
		if len(openings) >= n {
			opening = openings[n-1]
		}
		return len(openings) >= n
	})
	return opening
}

func TestAPanelReadsTheBadgeOfAGrantOverOSDPAndNoOther(t *testing.T) {
	t.Parallel()
	const key, ownersCard = "the site's key!!", "card 26 2d00a200\n" // 90:324, between its parity bits
	line := newSerialLine(t)
	door := camera("front", talking) + passiveDoor + fmt.Sprintf("badge_only = true\nfacility = 90\nosdp = { device = %q, address = 7 }\n", line.device)
	d := startDaemon(t, door+"allow = ['owner', 'alice']")
	d.mien("enroll", "owner", "--from", quiet, "--badge", "324").exits(0)
	d.enroll("alice", astronaut)
	grant := func() { t.Helper(); d.mien("verify", "--badge", "324", "--door", "front").exits(0) }
	var panels []*process
	replace := func(next func() *process) *process {
		if len(panels) > 0 {
			panels[len(panels)-1].signal(syscall.SIGKILL)
		}
		panels = append(panels, next())
		return panels[len(panels)-1]
	}

	replace(func() *process { return line.panel(key, "Green") })
	d.awaitFault("no key yet: run mien door pair")
	d.mien("doctor").exits(1, "no key yet", "door front allows 1 without a badge of their own that fits into 26 bits, such as alice")
	d.asNobody().mien("door", "pair", "front").exits(1, "only administrators")
	d.mien("door", "pair", "front").exits(0, "5 minutes")
	panel := replace(func() *process { return line.connect(d, key, "Green") })
	grant()
	fixture.Equal(t, "the grant", d.awaitOpening(1).Outputs, []api.Delivery{{Output: "osdp", Delivered: true, Answer: api.PanelGranted}})
	fixture.Says(t, panel, ownersCard)

	d.mien("verify", "alice", "--door", "front").exits(1, "no_match")
	d.mien("door", "open", "front").exits(3, "takes only badges")
	d.configure(door + "allow = ['owner']") // which leaves the connection alone
	d.awaits("Reloaded")
	noise := make([]byte, 200)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	fixture.Must(line.far.Write(noise))
	d.awaitFault("noise on the line")

	// The panel is held up while a badge waits for it: first until a lockdown, then until it is replaced.
	fixture.Check(panel.command.Process.Signal(syscall.SIGSTOP))
	grant()
	d.mien("door", "lockdown", "front").exits(0)
	fixture.Check(panel.command.Process.Signal(syscall.SIGCONT))
	fixture.Equal(t, "at a lockdown", d.awaitOpening(3).Kind, api.Faulted)
	d.mien("door", "release", "front").exits(0)
	fixture.Check(panel.command.Process.Signal(syscall.SIGSTOP))
	grant()
	replace(func() *process { return line.connect(d, key, "Green") })
	fixture.Equal(t, "at a reconnect", d.awaitOpening(4).Kind, api.Faulted)

	replace(func() *process { return line.panel("not the same key", "Green") })
	d.awaitFault("the panel has another key")
	grant()
	fixture.Equal(t, "with a wrong key", d.awaitOpening(5).Kind, api.Faulted)

	d.stop()
	d.restart()
	replace(func() *process { return line.connect(d, key, "Red") })
	grant()
	fixture.Equal(t, "refused by the panel", d.awaitOpening(1).Kind, api.Overruled)
	var cards []int
	for _, p := range panels {
		cards = append(cards, strings.Count(p.stdout.String(), "card"))
	}
	fixture.Equal(t, "cards at each panel", cards, []int{0, 1, 0, 0, 1})
}
