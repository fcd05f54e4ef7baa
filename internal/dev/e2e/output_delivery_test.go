package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// badgeDoor opens only when a test asks.
const badgeDoor = passiveDoor + "badge_only = true\nallow = ['owner']\n"

func startBadgeDoor(t *testing.T, config string) *daemon {
	t.Helper()
	d := startDaemon(t, "")
	d.enroll("owner", quiet)
	d.configure(camera("front", talking) + config)
	d.awaitStatus("the door watches", func(s api.Status) bool { return s.Cameras[0].Name == "front" && s.Cameras[0].Open })
	return d
}

// grant has the owner granted, and returns that grant's event as a follower gets it.
func (d *daemon) grant() (event api.Event) {
	d.t.Helper()
	follower := d.mien("watch", "--json")
	defer follower.signal(syscall.SIGTERM)
	follower.awaits("watching")
	d.mien("verify", "owner", "--door", "front").exits(0)
	fixture.Eventually(d.t, "the grant has an event", func() bool {
		for line := range strings.Lines(follower.stdout.String()) {
			if event = (api.Event{}); json.Unmarshal([]byte(line), &event) == nil && event.ID != "" {
				return true
			}
		}
		return false
	})
	return event
}

func wantOutcome(t *testing.T, event api.Event, kind api.EventKind, delivered map[string]bool) {
	t.Helper()
	got := map[string]bool{}
	for _, d := range event.Outputs {
		got[d.Output] = d.Delivered
		fixture.Equal(t, d.Output+" has a fault", d.Fault != "", !d.Delivered)
	}
	fixture.Equal(t, "the event", []any{event.Kind, event.Door, event.Person, got}, []any{kind, "front", "owner", delivered})
}

func TestAGrantThatReachesNoOutputIsAFault(t *testing.T) {
	t.Parallel()
	b := startBroker(t, "topic #", "topic deny house/front/event")
	h := startHook(t, func(*http.Request) { panic(http.ErrAbortHandler) })
	subscriber := b.subscribe()
	d := startBadgeDoor(t, b.config()+badgeDoor+h.config+"gpio = { chip = 'gpiochip99', line = 1 }")
	subscriber.awaits("house/availability online")
	watcher := d.mien("watch")
	watcher.awaits("watching")
	wantOutcome(t, d.grant(), api.Faulted, map[string]bool{"relay": false, "webhook": false, "mqtt": false})
	d.awaitFault("door front, mqtt: the broker refuses house/front/event")
	d.awaitFault("door front, webhook: ")
	watcher.awaits("fault owner was granted, but no output confirmed it")
	fixture.Says(t, watcher, "; relay failed: line 1 of", "; webhook failed: ", "; mqtt failed: the broker refuses")
	watcher.saysNot("opened")
	d.saysNot("Opened", "opened", "private-path")
	d.curl("metrics").exits(0, `mien_door_deliveries_total{delivered="false",door="front",output="mqtt"} 1`).saysNot("mien_door_openings_total")
	subscriber.saysNot("house/front/event {")
	fixture.Equal(t, "requests to the hook", h.grants.Load(), 1)
}

func TestFollowersGetAnOpeningInTimeThoughAnOutputHangs(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	b, h := startBroker(t), startHook(t, func(r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	subscriber := b.subscribe()
	d := startBadgeDoor(t, b.config()+badgeDoor+h.config)
	subscriber.awaits("house/availability online")
	event := d.grant()
	close(release)
	wantOutcome(t, event, api.Opened, map[string]bool{"webhook": false, "mqtt": true})
	fixture.Equal(t, "it is in time", event.Time.Before(event.Expires), true)
	subscriber.awaits(event.ID)
	d.awaits("Late answer")
}

func TestADoorWithoutOutputsOpensForItsFollowers(t *testing.T) {
	t.Parallel()
	event := startBadgeDoor(t, badgeDoor).grant()
	wantOutcome(t, event, api.Opened, map[string]bool{})
	fixture.Equal(t, "it is in time", event.Time.Before(event.Expires), true)
}

func TestABrokerConfirmsAGrantToAnAccountThatMayOnlyWrite(t *testing.T) {
	t.Parallel()
	b := startBroker(t, "topic write #")
	subscriber := b.subscribe()
	d := startBadgeDoor(t, b.config()+badgeDoor)
	subscriber.awaits("house/availability online")
	wantOutcome(t, d.grant(), api.Opened, map[string]bool{"mqtt": true})
	subscriber.awaits(`"event_type":"check"`)
	fixture.Equal(t, "grants and faults", []int{subscriber.count(grantedEvent), len(d.status().Faults)}, []int{1, 0})

	// What is queued for an absent subscriber comes before anything newer.
	subscriber.signal(syscall.SIGTERM)
	wantOutcome(t, d.grant(), api.Opened, map[string]bool{"mqtt": true})
	b.subscribe().saysNot(grantedEvent)
}

func TestAGrantThatABrokerNeverAnswersIsNotSentAgain(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	subscriber := b.subscribe()
	d := startBadgeDoor(t, b.config()+badgeDoor)
	subscriber.awaits("house/availability online")
	subscriber.signal(syscall.SIGTERM)
	fixture.Check(b.command.Process.Signal(syscall.SIGSTOP))
	wantOutcome(t, d.grant(), api.Faulted, map[string]bool{"mqtt": false})

	b.signal(syscall.SIGKILL)
	b.start(t)
	subscriber = b.subscribe()
	subscriber.awaits("house/availability online")
	d.awaitStatus("the broker is back", faultless)
	subscriber.saysNot("house/front/event {")
}
