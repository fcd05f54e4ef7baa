package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"mien/api"
	"mien/internal/dev/fixture"
)

const (
	idleText = "Step up and look at the camera"
	backDoor = "Back & side"
)

func TestAKioskKeepsUpWithItsDaemon(t *testing.T) {
	t.Parallel()
	k := startKiosk(t)
	cameras := camera("wide", plainClip(t, "white", 320)) + camera("narrow", plainClip(t, "gray", 160))
	doors := cameras + doorAt("front", "wide") + doorAt(backDoor, "narrow")
	k.configure(doors)

	k.signsInThoughARequestAndAReplyAreLost()
	k.seesOnlyItsOwnDoor()
	k.takesADoorFromAnyPartOfALink()
	k.followsTheConfig(cameras)
	k.configure(doors)
	k.dropsAPictureThatStops()
	k.saysThatTheDaemonHangs()

	show := k.takeOverTheScreen()
	k.soundsOnceItMay(show)
	k.fitsEachDisplay(show)
	k.speaksTheSitesLanguage(doors, show)
}

func (k *kiosk) signsInThoughARequestAndAReplyAreLost() {
	var lostReplies atomic.Int64
	k.detour("/session", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	link := k.secret("--door", backDoor)
	k.open(link)
	k.shows("Out of order")
	mend := k.detour("/session", func(_ http.ResponseWriter, r *http.Request) {
		k.proxy.ServeHTTP(httptest.NewRecorder(), r)
		lostReplies.Add(1)
		panic(http.ErrAbortHandler)
	})
	fixture.Eventually(k.t, "the link is redeemed", func() bool { return lostReplies.Load() > 0 })
	mend()
	k.shows(backDoor)
	k.shows(idleText)
	k.awaits(pictureWidth, "160")
	fixture.Equal(k.t, "the address", k.eval("location.search + location.hash"), "?door=Back+%26+side")
	for _, atStart := range []string{link, ""} {
		k.open(atStart)
		k.shows(backDoor)
	}
}

func (k *kiosk) seesOnlyItsOwnDoor() {
	k.d.mien("web", "--kiosk", "--door", "cellar").exits(2, `no door called "cellar"`)
	k.d.mien("web", "--door", "front").exits(2, "goes with --kiosk")
	k.d.mien("web", "--kiosk", "--door", "").exits(2, "takes the name of a door")
	k.d.curl("links", "-d", `{"role":"admin","door":"front"}`).exits(0, "HTTP 400", "only a kiosk")

	token := k.eval(fmt.Sprintf("localStorage[%q]", "kiosk "+backDoor))
	get := func(path string) *process {
		return k.d.client("curl", "-sSN", "-w", "%{stderr}HTTP %{http_code}", "-H", "Authorization: Bearer "+token, k.site+"/v1/"+path)
	}
	get("doors").exits(0, "narrow").saysNot("front")
	get("doors/screen?door=front").exits(0, "HTTP 403")
	get("picture?camera=wide").exits(0, "HTTP 403")
	events := get("doors/events")
	events.awaits("watching")
	for _, door := range []string{"front", backDoor} {
		k.d.mien("verify", "nobody", "--door", door).exits(1, "not_enrolled")
	}
	events.awaits("Back")
	events.signal(syscall.SIGTERM).saysNot("front")
}

func (k *kiosk) takesADoorFromAnyPartOfALink() {
	k.open(k.secret("--door", backDoor) + "?door=front")
	k.shows("link is for another door")

	k.eval("localStorage.clear()")
	k.open("?door=Back+%26+side" + k.secret())
	k.shows(backDoor)
	k.eval("localStorage.clear()")
	used := k.secret()
	k.open(used + "?door=Back+%26+side")
	k.shows(backDoor)
	k.open("?door=front") // the token is bound to no door
	k.awaits(pictureWidth, "320")

	k.eval("localStorage.clear()")
	k.open(used)
	k.shows("has been used")
}

func (k *kiosk) followsTheConfig(cameras string) {
	k.open(k.secret())
	k.awaits(pictureWidth, "320")
	k.configure(cameras + doorAt("front", "narrow") + doorAt(backDoor, "wide"))
	k.awaits(pictureWidth, "160")
	k.configure(cameras + doorAt("lobby", "narrow") + "badge_only = true")
	k.shows("lobby")
	k.shows("Show your badge")

	k.open(k.secret("--door", "lobby"))
	k.shows("Show your badge")
	k.configure(cameras + doorAt("hall", "narrow"))
	k.shows("door is not in the config")
	k.awaits(pictureWidth, "0")
	k.open("") // a bound link has not displaced the browser's other token
	k.shows("hall")
}

func (k *kiosk) dropsAPictureThatStops() {
	k.awaits(pictureWidth, "320")
	mend := k.detour("/v1/picture", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	k.awaits(pictureWidth, "0")
	k.shows(idleText)
	mend()
	k.awaits(pictureWidth, "320")
}

func (k *kiosk) saysThatTheDaemonHangs() {
	fixture.Check(k.d.command.Process.Signal(syscall.SIGSTOP))
	k.shows("Out of order")
	k.awaits(pictureWidth, "0")
	fixture.Check(k.d.command.Process.Signal(syscall.SIGCONT))
	k.shows(idleText)
	k.awaits(pictureWidth, "320")
}

// takeOverTheScreen stands in for the daemon's stream, since no clip brings a given prompt about.
func (k *kiosk) takeOverTheScreen() (show func(api.Screen)) {
	var current atomic.Pointer[api.Screen]
	current.Store(&api.Screen{Message: api.ShowIdle})
	k.detour("/v1/doors/screen", func(w http.ResponseWriter, _ *http.Request) {
		for json.NewEncoder(w).Encode(current.Load()) == nil && http.NewResponseController(w).Flush() == nil {
			fixture.Pause()
		}
	})
	return func(s api.Screen) {
		k.t.Helper()
		s.Door, s.Camera = "front", "wide"
		current.Store(&s)
		k.awaits(messageShown, string(s.Message))
	}
}

var turns = []api.Action{api.TurnLeft, api.TurnRight, api.LookUp, api.LookDown}

func (k *kiosk) soundsOnceItMay(show func(api.Screen)) {
	tune := func(m api.Message) string {
		show(api.Screen{Message: api.ShowIdle})
		k.eval("(window.notes = []), (OscillatorNode.prototype.start = ((start) => function (at) { notes.push(this.frequency.value); start.call(this, at); })(window.start ??= OscillatorNode.prototype.start))")
		show(api.Screen{Message: m})
		return k.eval("notes")
	}
	k.open("?sound=off")
	k.click("#screen")
	fixture.Equal(k.t, "turned off", tune(api.ShowWelcome), "")

	k.open("")
	k.shows("Tap for sound")
	fixture.Equal(k.t, "before a tap", tune(api.ShowLockedOut), "")
	show(api.Screen{Message: api.ShowIdle})
	k.click("#screen")
	k.awaits("document.getElementById('silent').hidden", "true")
	heard := map[string]api.Message{"": "silence"}
	for _, m := range []api.Message{"turn_left", "turn_right", "look_up", "look_down", "look_ahead", "say_hello", api.ShowUncover, api.ShowWelcome, api.ShowTryAgain, api.ShowNotOpened, api.ShowNotAllowed} {
		notes := tune(m)
		fixture.Equal(k.t, string(m)+" sounds like", heard[notes], "")
		heard[notes] = m
	}
}

// flaws lists the parts that leave the display or lie on one another, and a picture that is cropped.
const flaws = `(() => {
	const parts = [...document.querySelectorAll("#screen :is(header, #arrow, footer > *, #verdict > *)")].filter((part) => part.checkVisibility());
	const box = (part) => part.getBoundingClientRect(), inVerdict = (part) => part.parentNode.id === "verdict";
	const outside = ({ left, top, right, bottom }) => left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
	const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
	const flawed = parts.filter((a) => outside(box(a)) || parts.some((b) => a !== b && inVerdict(a) === inVerdict(b) && overlap(box(a), box(b))));
	const picture = document.getElementById("picture");
	if (outside(box(picture)) || getComputedStyle(picture).objectFit !== "contain") flawed.push(picture);
	return flawed.map((part) => part.id || part.tagName);
})()`

func (k *kiosk) fitsEachDisplay(show func(api.Screen)) {
	k.open("")
	screens := []api.Screen{{Message: api.ShowIdle}, {Message: api.ShowAdmitted}, {Message: api.ShowBlind}, {Message: api.ShowWelcome, Person: "Maximiliane Featherstonehaugh-Okonkwo"}}
	for _, turn := range turns {
		screens = append(screens, api.Screen{Message: api.Message(turn), Step: 2, Steps: 4, Again: turn == api.TurnLeft})
	}
	for _, size := range [][2]int64{{480, 320}, {1920, 1080}, {480, 800}, {800, 480}} {
		k.do(chromedp.EmulateViewport(size[0], size[1]))
		for _, screen := range screens {
			show(screen)
			k.awaits(pictureWidth, "320")
			name := fmt.Sprint(screen.Message, "-", size[0], "x", size[1])
			fixture.Equal(k.t, name+": flaws, and an arrow", []string{k.eval(flaws), k.eval(arrowShown)}, []string{"", fmt.Sprint(screen.Step > 0)})
			k.keepScreenshot(name)
		}
	}
}

func (k *kiosk) speaksTheSitesLanguage(config string, show func(api.Screen)) {
	english := k.d.client("curl", "-sSf", k.site+"/page/kiosk.toml").exits(0).stdout.String()
	hebrew := strings.NewReplacer(`"en"`, `"he"`, "Turn your head left", "<b>שמאלה</b>", "step = ", "# step = ").Replace(english)
	file := fixture.Write(filepath.Join(k.t.TempDir(), "he.toml"), hebrew)
	k.web += fmt.Sprintf("kiosk_texts = %q\n", file)
	k.configure(config)
	show(api.Screen{Message: api.Message(api.TurnLeft), Step: 2, Steps: 4})
	k.shows("<b>שמאלה</b>")
	k.shows("2 of 4")
	const language = "[document.documentElement.lang, document.dir]"
	fixture.Equal(k.t, "language", k.eval(language), "he,rtl")
	k.awaits("document.getElementById('arrow').getBoundingClientRect().right < innerWidth / 2 && "+arrowShown, "true")
	k.keepScreenshot("right-to-left")

	fixture.Write(file, hebrew+"wellcome = 'x'")
	k.d.awaitFault("kiosk texts: " + file + ": wellcome: there is no such key")
	k.shows("Turn your head left")
	fixture.Equal(k.t, "language", k.eval(language), "en,ltr")
	fixture.Write(file, hebrew)
	k.d.awaitStatus("the fault ends", faultless)
}
