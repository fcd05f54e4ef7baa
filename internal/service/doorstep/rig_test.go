package doorstep_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/dev/daemontest"
	"mien/internal/dev/fixture"
	"mien/internal/service/daemon"
	"mien/internal/service/doorstep"
	"mien/realtime/liveness"
)

// The people of fixture.Crop. From stranger on, nobody is enrolled.
const alice, bob, stranger = 1, 2, 10

var names = []string{alice: "alice", bob: "bob", 3: "carol", 4: "dave", 5: "erin"}

const lookAhead, turnLeft = api.Message(api.LookAhead), api.Message(api.TurnLeft)

// A rig is a doorstep on a scripted scene and a fake clock, and the door behind it.
// Its fields may be set whenever the clock stands.
type rig struct {
	*daemon.Daemon
	daemon.Setup
	t     *testing.T
	scene fixture.Scene
	life  fixture.Life
	step  *doorstep.Doorstep
	stop  func()

	objection        api.Reason
	unlocked, jammed bool
	opened           []string
}

func withRig(t *testing.T, members int, test func(*rig)) {
	t.Parallel()
	r := &rig{life: fixture.Life{Ends: liveness.Alive}}
	r.Setup = daemon.Setup{Cameras: &r.scene, Recogniser: fixture.Recogniser("tiles"), Liveness: &r.life}
	r.Daemon = daemontest.Open(t, &r.Setup, config.Default())
	synctest.Test(t, func(t *testing.T) {
		r.t = t
		for person := 1; person <= members; person++ {
			r.scene.Show(person)
			daemontest.Enrol(t, r.Daemon, names[person], daemon.Call{})
		}
		r.scene.Show()
		r.start(&doorstep.Visits{Recogniser: r.Recogniser}, false)
		defer func() { r.stop() }()
		test(r)
	})
}

func (r *rig) start(visits *doorstep.Visits, badgeOnly bool) {
	settings := config.Door{Name: "front", Camera: "default", FaceSize: 0.1, BadgeOnly: badgeOnly}
	r.step = &doorstep.Doorstep{Settings: settings, Door: r, Cameras: &r.scene, Verifier: r.Daemon, Visits: visits}
	ctx, cancel := context.WithCancel(r.t.Context())
	r.stop = func() { cancel(); synctest.Wait() }
	go r.step.Run(ctx, config.Camera{})
}

func (r *rig) reload(badgeOnly bool) {
	r.stop()
	r.start(r.step.Visits, badgeOnly)
}

func (r *rig) Objection(person *enroll.Entry) api.Reason {
	if person == nil && r.objection != api.Lockdown {
		return ""
	}
	return r.objection
}

func (r *rig) Open(person, _ string, done func(api.Event)) {
	opening := api.Event{Kind: api.Faulted, Person: person, ID: "id"}
	if !r.jammed {
		opening.Kind, r.opened = api.Opened, append(r.opened, person)
	}
	go done(opening)
}

func (r *rig) StandsUnlocked() bool            { return r.unlocked }
func (r *rig) Publish(event api.Event)         { r.Events.Publish(event) }
func (r *rig) SetFault(part string, err error) { r.Events.SetFault(part, err) }

// watch lets time pass, and returns each message that the screen has shown.
func (r *rig) watch(seconds float64) (shown []api.Message) {
	for end := time.Now().Add(time.Duration(seconds * float64(time.Second))); time.Now().Before(end); {
		time.Sleep(fixture.FrameInterval)
		synctest.Wait()
		shown = slices.Compact(append(shown, r.step.Screen().Message))
	}
	return shown
}

func (r *rig) shows(seconds float64, want ...api.Message) {
	r.t.Helper()
	fixture.Equal(r.t, "the screen", r.watch(seconds), want)
}

func (r *rig) alter(change func(*capture.Face)) {
	r.scene.Alter(func(o *capture.Observation) {
		if o.Face != nil {
			change(o.Face)
		}
	})
}

// has checks the verdicts so far, each as its reason and person, and whom the door has opened for.
func (r *rig) has(verdicts string, opened ...string) {
	r.t.Helper()
	var got []string
	for _, event := range daemontest.History(r.Events, api.Decided) {
		got = append(got, strings.TrimSpace(string(event.Verdict.Reason)+" "+event.Person))
	}
	fixture.Equal(r.t, "verdicts", strings.Join(got, ", "), verdicts)
	fixture.Equal(r.t, "openings", r.opened, opened)
}

func (r *rig) badge(name string) {
	go func() { _, _ = r.step.Badge(r.t.Context(), daemon.Call{}, name) }()
}
