package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

// A hook counts the grants that reach it, signed and in time.
type hook struct {
	config string
	grants atomic.Int64
}

func startHook(t testing.TB, answer func(*http.Request)) *hook {
	h := new(hook)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, signature := fixture.Must(io.ReadAll(r.Body)), hmac.New(sha256.New, []byte("s3cret"))
		signature.Write(body)
		var grant api.Event
		fixture.Check(json.Unmarshal(body, &grant))
		if r.Header.Get("Mien-Signature") != fmt.Sprintf("sha256=%x", signature.Sum(nil)) || grant.ID == "" || grant.Person != "owner" || !grant.Expires.After(grant.Time) {
			t.Errorf("the hook got %s, with %v", body, r.Header)
		}
		h.grants.Add(1)
		answer(r)
	}))
	t.Cleanup(server.Close)
	h.config = fmt.Sprintf("webhook = { url = '%s/private-path', secret_file = %q }\n", server.URL, fixture.Write(filepath.Join(t.TempDir(), "secret"), "s3cret\n"))
	return h
}

func faultless(s api.Status) bool { return len(s.Faults) == 0 }

const passiveDoor = "[[door]]\nname = 'front'\nliveness = 'passive'\n"

// watchAWhile lets the door's clip loop once more.
func watchAWhile() { time.Sleep(5 * time.Second) }

func TestAVisitFiresEachOutputOnceThoughOneHangs(t *testing.T) {
	t.Parallel()
	b, h := startBroker(t), startHook(t, func(r *http.Request) { <-r.Context().Done() })
	subscriber := b.subscribe()
	config := camera("front", talking) + b.config() + passiveDoor + h.config
	d := startDaemon(t, config+"allow = ['@family']")
	d.mien("enroll", "owner", "--from", quiet, "--groups", "family").exits(0)
	subscriber.awaits(grantedEvent)
	d.awaits("webhook failed: no answer within 1s; mqtt delivered")
	d.configure(config + "allow = ['owner']")
	d.awaits("Reloaded")
	d.enroll("alice", astronaut)
	watchAWhile()
	fixture.Equal(t, "log, hook and broker", []int{d.count("Opened"), int(h.grants.Load()), subscriber.count(grantedEvent)}, []int{1, 1, 1})
	d.saysNot("private-path")
	d.curl("metrics").exits(0, `mien_door_openings_total{door="front"} 1`, `mien_camera_up{camera="front"} 1`,
		`mien_attempts_total{camera="front",door="front",reason="match",result="granted"} 1`, "mien_attempt_duration_seconds_bucket").saysNot("owner")
}

func TestNobodyElseFiresAnything(t *testing.T) {
	t.Parallel()
	hours := func(from, to time.Duration) string {
		return fmt.Sprintf("[[door.rule]]\nallow = ['owner']\nhours = ['%s-%s']\n", time.Now().Add(from).Format("15:04"), time.Now().Add(to).Format("15:04"))
	}
	const owner = "allow = ['owner']"
	for name, visit := range map[string]struct {
		clip, face, rule, expires string
		reason                    api.Reason
	}{
		"a stranger":              {talking, astronaut, owner, "never", api.NoMatch},
		"a photo":                 {photoOf(t, astronaut), astronaut, owner, "never", api.NotLive},
		"an expired record":       {talking, quiet, owner, "2020-01-01", api.Expired},
		"a guest past their date": {talking, quiet, "[[door.rule]]\n" + owner + "\nuntil = 2020-01-01", "never", api.NotAllowed},
		"out of hours":            {talking, quiet, hours(time.Hour, -time.Hour), "never", api.NotAllowed},
		"without a rule":          {talking, quiet, "", "never", api.NotAllowed},
	} {
		t.Run(name, func(t *testing.T) {
			b, h := startBroker(t), startHook(t, func(*http.Request) {})
			subscriber, d := b.subscribe(), startDaemon(t, "")
			d.mien("enroll", "owner", "--from", visit.face, "--expires", visit.expires).exits(0)
			d.configure("timeout = '8s'\n" + camera("front", visit.clip) + b.config() + passiveDoor + h.config + visit.rule)
			subscriber.awaits(fmt.Sprintf(`"reason":%q`, visit.reason))
			d.stop()
			fixture.Equal(t, "log, hook and broker", []int{d.count("Opened"), int(h.grants.Load()), subscriber.count(grantedEvent)}, []int{0, 0, 0})
		})
	}
}

func TestSomebodyInTheBackgroundStartsNothing(t *testing.T) {
	t.Parallel()
	far := filtered(t, "pad=1024:576:400:200,fillborders=400:376:200:192:smear") // in a black frame he would look like a screen
	d := startDaemon(t, "")
	d.enroll("owner", quiet)
	watcher := d.mien("watch")
	watcher.awaits("watching")
	d.configure(camera("front", far) + passiveDoor + "allow = ['owner']")
	watcher.awaits("Come closer, at front")
	watchAWhile()
	d.saysNot("door=front")
	d.configure(camera("front", far) + passiveDoor + "allow = ['owner']\nface_size = 0.03")
	watcher.awaits("opened owner")
}

func TestABadgeMakesItOneToOne(t *testing.T) {
	t.Parallel()
	h := startHook(t, func(*http.Request) {})
	d := startDaemon(t, camera("front", talking)+passiveDoor+h.config+"badge_only = true\nallow = ['owner', 'alice']")
	d.enroll("owner", quiet)
	d.enroll("alice", astronaut)
	d.mien("verify", "alice", "--door", "front").exits(1, "no_match")
	d.mien("verify", "owner", "--liveness", "passive").exits(0)
	d.mien("verify", "owner", "--door", "front", "--from", talking).exits(2, "takes no files")
	d.mien("verify", "owner", "--door", "back").exits(2, "no door called")
	d.saysNot("Opened")
	d.mien("verify", "owner", "--door", "front").exits(0)
	fixture.Eventually(t, "the hook is told", func() bool { return h.grants.Load() == 1 })
	d.awaits("webhook delivered")
	d.asNobody().curl("verify", "-d", `{"name":"nobody","door":"front"}`).exits(0, "HTTP 403")
}

func TestADoorChallengesAndSaysIfNobodyCanSeeThat(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", motionless(t))+"[[door]]\nname = 'front'\nallow = ['owner']\ngpio = { chip = 'gpiochip99', line = 1 }")
	d.awaitFault("nowhere to show a prompt")
	d.awaitFault("relay: line 1 of /dev/gpiochip99")
	watcher := d.mien("watch")
	watcher.awaits("watching")
	d.enroll("owner", quiet)
	watcher.awaits(firstTurn)
	d.expectsRefusal = true
	d.mien("verify", "owner", "--door", "front", "--liveness", "passive").exits(2, "its own camera and liveness")
	d.mien("verify", "owner", "--door", "front").exits(1, firstTurn, "not_live")
	d.saysNot("Opened")
}
