package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestAKioskShowsWhatIsTrueAtTheDoorstep(t *testing.T) {
	k := startKiosk(t)
	k.d.enroll("owner", quiet)
	k.open(k.secret())
	k.shows("No door")

	k.invitesNobodyToACoveredCamera()
	k.saysOneThingOfAFrozenCamera()
	k.endsAdviceWithTheVisit()
	k.showsThePromptInForce()
	k.leavesABadgesRefusalToBeRead()
	k.welcomesOnlyWithAnOpening()
}

// at puts a clip at a door that no face has been to yet.
func (k *kiosk) at(door, clip, settings string) {
	k.t.Helper()
	k.configure(camera(door, clip) + doorAt(door, door) + "allow = ['owner']\n" + settings)
}

func (k *kiosk) invitesNobodyToACoveredCamera() {
	k.at("covered", plainClip(k.t, "black", 160), "")
	k.shows("The camera sees nothing")
}

func (k *kiosk) saysOneThingOfAFrozenCamera() {
	k.at("frozen", ffmpeg(k.t, "frozen.y4m", "-loop", "1", "-r", "10", "-i", astronaut, "-t", "1", "-pix_fmt", "yuv420p"), "badge_only = true")
	k.shows("The camera is not working")
	k.record()
	frames := k.d.status().Cameras[0].Frames
	k.d.awaitStatus("the camera has been tried again and again", func(s api.Status) bool { return s.Cameras[0].Frames > frames+50 })
	for _, screen := range k.recorded() {
		// A busy machine may miss a heartbeat.
		if screen.Message != api.ShowNoCamera && screen.Message != api.ShowOutOfOrder {
			k.t.Fatalf("a frozen camera's screen says %s", screen.Message)
		}
	}
}

func (k *kiosk) endsAdviceWithTheVisit() {
	k.at("far", filtered(k.t, "trim=duration=3,fps=10,tpad=stop_duration=3:color=gray"), "face_size = 0.5")
	k.shows("Come closer")
	k.shows(idleText)
}

// showsThePromptInForce loads the page only once the turn has been asked for. If it comes too late, another challenge follows.
func (k *kiosk) showsThePromptInForce() {
	clip := motionless(k.t)
	k.at("reloaded", clip, "badge_only = true")
	k.shows("Show your badge")
	fixture.Eventually(k.t, "a reloaded screen shows the turn", func() bool {
		k.do(chromedp.Navigate("about:blank"))
		k.d.mien("unlock", "owner").exits(0)
		badge := k.d.mien("verify", "owner", "--door", "reloaded")
		badge.awaits(firstTurn)
		k.open("")
		for ; !badge.hasEnded(); fixture.Pause() {
			if shown := k.eval(arrowShown + " ? step.textContent + ': ' + guidance.textContent : ''"); strings.HasPrefix(shown, firstTurn) {
				direction := shown[strings.LastIndex(shown, " "):]
				k.shows("Not confirmed")
				badge.exits(1, direction)
				return true
			}
		}
		return false
	})

	k.at("restarted", clip, "")
	k.awaits(arrowShown, "true")
	k.d.stop()
	k.shows("Out of order")
	fixture.Equal(k.t, "arrow and picture without a daemon", []string{k.eval(arrowShown), k.eval(pictureWidth)}, []string{"false", "0"})
	k.d.restart()
	k.awaits(arrowShown, "true")
}

// leavesABadgesRefusalToBeRead has a face in view that is due a prompt. A busy machine may take several badges.
func (k *kiosk) leavesABadgesRefusalToBeRead() {
	fixture.Eventually(k.t, "a refusal outlasts a heartbeat", func() bool {
		k.record()
		k.d.mien("verify", "nobody", "--door", "restarted").exits(1, "not_enrolled")
		fixture.Eventually(k.t, "the screen has been told some more", func() bool { return len(k.recorded()) > 5 })
		return len(slices.DeleteFunc(k.recorded(), func(s api.Screen) bool { return s.Message != api.ShowNotRecognised })) >= 3
	})
}

func (k *kiosk) welcomesOnlyWithAnOpening() {
	const passive = "liveness = 'passive'\n"
	broken := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }))
	defer broken.Close()
	k.record()
	k.at("broken", talking, passive+fmt.Sprintf("webhook = { url = %q, secret_file = %q }", broken.URL, fixture.Write(filepath.Join(k.t.TempDir(), "secret"), "s3cret")))
	k.shows("The door did not open")

	h := startHook(k.t, func(*http.Request) {})
	k.at("working", talking, passive+h.config)
	k.shows("You have been let in")
	k.d.enroll("alice", astronaut) // a change of the gallery must not greet him again
	beats := len(k.recorded())
	fixture.Eventually(k.t, "he has stayed a while", func() bool { return len(k.recorded()) > beats+3 })

	var welcomes, openings []string
	for _, screen := range k.recorded() {
		if screen.Message == api.ShowWelcome {
			welcomes = append(welcomes, screen.Opening)
		}
	}
	for _, event := range decoded[[]api.Event](k.d.curl("history").exits(0)) {
		if event.Kind == api.Opened {
			openings = append(openings, event.ID)
		}
	}
	fixture.Equal(k.t, "welcomes and openings", slices.Compact(welcomes), openings)
	fixture.Equal(k.t, "openings in the log, and at the lock", []int{len(openings), int(h.grants.Load())}, []int{1, 1})
}
