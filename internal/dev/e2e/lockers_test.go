package e2e

import (
	"crypto/rand"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

// startLaptop has the man of the clip at the camera, enrolled for login. The daemon runs on the desktop, where his account is.
func startLaptop(t testing.TB, moduleOptions string) (*daemon, *desktop) {
	d := startDaemon(t, camera("desk", talking))
	d.asLocalNobody()
	d.stop()
	k := startDesktop(t, d.dir, "socket="+d.socket()+" "+moduleOptions)
	d.under = k.command().Args
	d.restart()
	d.mien("enroll", "owner", "--login", "--from", quiet).exits(0)
	return d, k
}

// shows returns once the camera has changed.
func (d *daemon) shows(clip string, timeout time.Duration) {
	name := rand.Text()
	d.configure(fmt.Sprintf("timeout = '%v'\n", timeout) + camera(name, clip))
	d.awaitStatus("the camera has changed", func(s api.Status) bool { return s.Cameras[0].Name == name })
}

func (d *daemon) showsStranger() { d.shows(photoOf(d.t, astronaut), 1500*time.Millisecond) }

// A locker is a real one, on a screen that has been started.
type locker struct {
	// lock returns once keys reach it.
	lock  func() *process
	types func(text string)
	// ready waits until it takes keys again, after so many refusals.
	ready func(p *process, refusals int)
}

func TestLockersThatShowNoMessagesTakeAFaceOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*desktop) locker{"i3lock": i3lock, "swaylock": swaylock} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, k := startLaptop(t, "")
			l := prepare(k)
			screen := l.lock()
			l.types("")
			l.ready(screen, 1)
			l.types("secret")
			screen.exits(0)
			d.saysNot("Verdict")
			fixture.Equal(t, "failures, after the user's empty password", k.failures(), 1)

			d.mien("lockers", "on", "owner").exits(0, "press Enter")
			screen = l.lock()
			l.types("")
			screen.exits(0)
			d.awaits("service=" + name)

			d.showsStranger()
			screen = l.lock()
			l.types("")
			l.ready(screen, 1)
			d.failUntilLocked("owner")
			l.types("")
			l.ready(screen, 2)
			fixture.Equal(t, "failures, after a stranger's face and a locked one", k.failures(), 1)
			l.types("wrong")
			l.ready(screen, 3)
			l.types("secret")
			screen.exits(0)
			fixture.Equal(t, "failures, after a wrong password", k.failures(), 2)
		})
	}
}

func i3lock(k *desktop) locker {
	k.startX()
	return locker{
		lock: func() *process {
			p := k.asUser("stdbuf", "-oL", "i3lock", "--nofork", "--debug")
			p.awaits("redraw_screen")
			return p
		},
		types: func(text string) {
			k.asUser("xdotool", "key", "Escape").exits(0) // it ignores a second Enter until another key has come
			k.types(text)
		},
		ready: func(p *process, refusals int) { p.awaitsTimes("clearing auth wrong", refusals) },
	}
}

func swaylock(k *desktop) locker {
	const display = "WAYLAND_DISPLAY=wayland-1"
	k.asUser("env", "WLR_BACKENDS=headless", "WLR_RENDERER=pixman", "WLR_LIBINPUT_NO_DEVICES=1", "sway", "--config", "/dev/null")
	k.awaits("test -S /run/home/wayland-1")
	return locker{
		lock: func() *process {
			p := k.asUser("env", display, "WAYLAND_DEBUG=1", "swaylock")
			p.awaits(".attach(")
			return p
		},
		types: func(text string) { k.asUser("env", display, "wtype", "-s", "500", text, "-k", "Return").exits(0) },
		ready: func(p *process, refusals int) { p.awaitsTimes("pam_authenticate failed", refusals) },
	}
}

func TestXScreenSaverTakesAFaceWithoutAnyDialogInBetween(t *testing.T) {
	t.Parallel()
	d, k := startLaptop(t, "")
	k.startX()
	saver := k.asUser("xscreensaver", "--no-splash", "--verbose", "--verbose")
	k.awaits("xscreensaver-command --time")
	prompts := 0
	answer := func(text string) {
		t.Helper()
		prompts++
		fixture.Eventually(t, "the dialog is drawn", func() bool {
			dialogs := strings.Split(saver.String(), "pam_conversation (ECHO_OFF=")
			return len(dialogs) > prompts && strings.Contains(dialogs[prompts], "FPS:")
		})
		k.types(text)
	}
	unlock := func(answers ...string) {
		t.Helper()
		k.asUser("xscreensaver-command", "--lock").exits(0)
		k.awaits("xdotool key shift; pidof xscreensaver-auth")
		for _, text := range answers {
			answer(text)
		}
		k.awaits("xscreensaver-command --time | grep non-blanked")
	}
	unlock("secret")
	saver.saysNot("for face")
	d.mien("lockers", "on", "owner").exits(0)
	unlock("")
	d.showsStranger()
	unlock("", "secret")
	fixture.Says(t, d, "service=xscreensaver", "reason=match", "reason=no_match")
	saver.saysNot("TEXT_INFO")
	fixture.Equal(t, "failures", k.failures(), 0)
}

func TestLightDMShowsTheChallengeAndTakesAFaceOrThePassword(t *testing.T) {
	t.Parallel()
	type answer struct {
		after int // so many prompts and messages
		text  string
	}
	for options, answers := range map[string][]answer{
		"":                 {{1, "owner"}, {2, ""}, {6, "secret"}}, // look, the first turn, not accepted, and the password
		"liveness=passive": {{1, "owner"}, {2, ""}},
	} {
		t.Run(options, func(t *testing.T) {
			t.Parallel()
			d, k := startLaptop(t, options)
			if d.leaveOutIfPassive(options); options == "" {
				d.shows(motionless(t), api.MaxTimeout)
			}
			manager := k.asRoot("env", "-u", "DISPLAY", "lightdm", "--debug")
			for _, a := range answers {
				k.awaits(fmt.Sprintf("test $(grep -c 'Prompt user' /var/log/lightdm/seat0-greeter.log) -ge %d", a.after))
				k.types(a.text)
			}
			manager.awaits("Running command /usr/bin/env true")
			fixture.Says(t, d, "service=lightdm", map[bool]string{true: "reason=not_live", false: "reason=match"}[options == ""])
			fixture.Equal(t, "failures", k.failures(), 0)
		})
	}
}

func TestEnrolmentAtATerminalShowsTheCameraAndTriesTheLogin(t *testing.T) {
	t.Parallel()
	if fixture.Fallback() {
		t.Skip("its enrolment needs a turn, which the clip lacks")
	}
	d, k := startLaptop(t, "")
	command := k.command("script", "--quiet", "--return", "--command", "stty cols 80 rows 24; "+program("mien")+" --socket "+d.socket()+" enroll owner --login", "/dev/null")
	keys := fixture.Must(command.StdinPipe())
	terminal := start(t, command)
	terminal.awaits("Press Enter to try the login")
	fixture.Says(t, terminal, "▀", "enrolled owner")
	fixture.Must(io.WriteString(keys, "\n"))
	terminal.awaits("Press Enter to try again")
	fixture.Must(io.WriteString(keys, "n\n"))
	terminal.exits(0, firstTurn, "would not have logged in. Face not accepted").saysNot("pam-auth-update")
	d.awaits("service=mien-trial")
}

// conversation has a stand-in for a program authenticate, and returns what the person saw.
func (k *desktop) conversation(status int, service string, answers ...string) *process {
	k.t.Helper()
	return k.asRoot(peer("conversation.py", append([]string{service}, answers...)...).Args...).exits(status)
}

func TestGNOMEAndSDDMGetWhatTheyCanShow(t *testing.T) {
	const success, denied, incomplete = 0, 6, 31
	t.Parallel()
	d, k := startLaptop(t, "")
	d.shows(motionless(t), api.MaxTimeout)
	seen := k.conversation(success, "gdm-password", "", "secret").String()
	if !regexp.MustCompile(`^asked: ` + facePrompt + `\nshown: Turn your head (\w+, ){3,5}\w+\n.*Face not accepted\nasked: Password: \n$`).MatchString(seen) {
		t.Errorf("GDM:\n%s", seen)
	}
	fixture.Says(t, k.conversation(success, "polkit-1", "", " ", "secret"), "Space and Enter for face", "shown: "+firstTurn)
	k.conversation(success, "polkit-1", "secret").saysNot("shown")

	fixture.Says(t, d.mien("doctor").awaitsEnd(), "PAM asks for a face", "hyprlock, i3lock, swaylock, xscreensaver cannot show a challenge", "sddm cannot show")
	d.asNobody().mien("lockers", "off", "owner").exits(1, "only root")
	d.mien("lockers", "on", "owner").exits(0)
	verdicts := d.count("Verdict")
	k.conversation(success, "sddm", "secret")
	k.conversation(success, "swaylock", "secret")
	fixture.Equal(t, "failures", k.failures(), 0)
	k.conversation(denied, "sddm", "").saysNot("lost") // a greeter never takes passive unasked, so this is an empty password
	fixture.Equal(t, "verdicts", d.count("Verdict"), verdicts)
	d.showsStranger()
	k.conversation(incomplete, "swaylock", "").saysNot("lost")
	fixture.Equal(t, "failures", k.failures(), 1)
}
