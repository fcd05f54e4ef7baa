package doorstep_test

import (
	"testing"
	"time"

	"mien/api"
	"mien/capture"
	"mien/enroll"
	"mien/internal/dev/daemontest"
	"mien/internal/dev/fixture"
	"mien/realtime/liveness"
)

func TestAVisitOpensOnceAndIsWelcomedOnce(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.scene.Show(alice)
		r.shows(6, lookAhead, turnLeft, api.ShowWelcome, api.ShowAdmitted)
		r.alter(func(face *capture.Face) { face.Track += 100 })
		r.reload(false)
		r.shows(5, lookAhead, api.ShowAdmitted)
		r.has("match alice", "alice")
		r.scene.Show()
		r.shows(4, api.ShowIdle)
		r.scene.Show(alice)
		r.watch(2)
		r.has("match alice, match alice", "alice", "alice")
	})
}

func TestSomebodyWhoWalksPastStartsNothing(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		var walked capture.Point
		r.alter(func(face *capture.Face) { walked += 20; face.Pose.Shift = walked })
		r.scene.Show(alice)
		r.watch(2)
		r.has("")
	})
}

func TestAQueueOfFivePassesFiveOfFive(t *testing.T) {
	withRig(t, 5, func(r *rig) {
		for person := 1; person <= 5; person++ {
			r.scene.Show(person)
			r.watch(2)
		}
		fixture.Equal(r.t, "openings", r.opened, names[1:])
	})
}

func TestEveryNearFaceIsJudged(t *testing.T) {
	withRig(t, 2, func(r *rig) {
		r.scene.Show(stranger)
		r.watch(1)
		r.scene.Show(stranger, alice, bob)
		r.watch(20)
		r.has("match alice, match bob, no_match", "alice", "bob")
	})
}

func TestABadgeFindsItsOwnerBesideAGuest(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.reload(true)
		r.scene.Show(stranger, alice)
		r.shows(3, api.ShowBadge)
		r.badge("alice")
		r.shows(3, lookAhead, turnLeft, api.ShowWelcome)
		r.has("match alice", "alice")
	})
}

func TestStrangersNeverShutMembersOut(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		for person := range 9 {
			r.scene.Show(stranger + person)
			r.watch(5.2)
		}
		r.scene.Show(alice)
		r.watch(2)
		fixture.Equal(r.t, "openings", r.opened, []string{"alice"})
		fixture.Equal(r.t, "the next try's share of the rate", r.Lockout.RateShare(api.Target{Camera: "default"}), 0.5)
		r.watch(1)
		r.stop()
		time.Sleep(15 * time.Minute)
		fixture.Equal(r.t, "a quarter of an hour later", r.Lockout.RateShare(api.Target{Camera: "default"}), 1)
	})
}

func TestGlancesAreNoFreeTries(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		for person := range 9 {
			r.scene.Show(stranger + person)
			r.watch(0.8)
			r.scene.Show()
			r.watch(2)
		}
		fixture.Equal(r.t, "the next try's share of the rate", r.Lockout.RateShare(api.Target{Camera: "default"}), 0.5)
	})
}

func TestAPosterIsTriedEverMoreRarelyAndThenIgnored(t *testing.T) {
	withRig(t, 2, func(r *rig) {
		r.scene.Show(stranger)
		for range 60 {
			fixture.Must(r.Gallery.Update("bob", enroll.Update{Expires: new(time.Now().Add(time.Hour))}, 0, ""))
			r.watch(1)
		}
		fixture.Equal(r.t, "tries for 60 changes", len(daemontest.History(r.Events, api.Decided)), 4)
		r.watch(100)
		r.shows(1, api.ShowIdle)
		for range 2 {
			r.scene.Show(stranger, alice)
			r.watch(2)
			r.scene.Show(stranger)
			r.watch(4)
		}
		fixture.Equal(r.t, "openings", r.opened, []string{"alice", "alice"})
	})
}

func TestARefusalStandsUntilTheFaceChanges(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.scene.Show(alice)
		r.alter(func(face *capture.Face) { face.Crop = fixture.Seen(stranger, 0).Face.Crop }) // a disguise
		r.shows(20, lookAhead, api.ShowNotRecognised)
		r.alter(func(*capture.Face) {})
		r.watch(3)
		r.has("no_match, match alice", "alice")
	})
}

func TestAMissedTurnIsTriedAgainTwice(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.life.Ends = liveness.Failed
		r.scene.Show(alice)
		r.shows(40, lookAhead, turnLeft, api.ShowTryAgain, lookAhead, turnLeft, api.ShowTryAgain, lookAhead, turnLeft, api.ShowNotConfirmed)
		r.life.Ends = liveness.Alive
		r.scene.Show()
		r.watch(4)
		r.scene.Show(alice)
		r.watch(2)
		r.has("not_live, not_live, not_live, match alice", "alice")
	})
}

func TestARefusalEndsWithItsCause(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.objection = api.NotAllowed
		r.scene.Show(alice)
		r.shows(10, lookAhead, turnLeft, api.ShowNotAllowed)
		r.objection = ""
		for range 5 {
			r.Lockout.Fail(api.Target{Name: "alice"})
		}
		r.shows(25, lookAhead, turnLeft, api.ShowLockedOut)
		r.watch(10)
		r.has("not_allowed alice, locked_out alice, match alice", "alice")
	})
}

func TestAnExpiredPersonIsNamedAndTold(t *testing.T) {
	withRig(t, 2, func(r *rig) {
		fixture.Must(r.Gallery.Update("alice", enroll.Update{Expires: new(time.Now())}, 0, ""))
		r.scene.Show(alice)
		r.shows(10, lookAhead, turnLeft, api.ShowExpired)
		r.has("expired alice")
	})
}
