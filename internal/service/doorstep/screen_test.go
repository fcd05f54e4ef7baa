package doorstep_test

import (
	"testing"

	"mien/api"
	"mien/capture"
	"mien/internal/service/cameras"
	"mien/realtime"
)

func TestAdviceLastsAsLongAsItsFlaw(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		for advice, flaw := range map[api.Message]func(*capture.Face){
			api.ShowUncover:    func(face *capture.Face) { face.Covered = true },
			api.ShowMiddle:     func(face *capture.Face) { face.AtEdge = true },
			api.ShowComeCloser: func(face *capture.Face) { face.Size = 0.05 },
			api.ShowMoreLight:  func(face *capture.Face) { face.Detail = 0 },
		} {
			r.alter(flaw)
			r.scene.Show(alice)
			r.shows(3, api.ShowIdle, advice)
			r.scene.Show()
			r.shows(1, api.ShowIdle)
		}
		r.has("")
	})
}

func TestThereIsNoWelcomeWithoutAnOpening(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.jammed = true
		r.scene.Show(alice)
		r.shows(10, lookAhead, turnLeft, api.ShowNotOpened)
		r.has("match alice")
	})
}

func TestABadgesRefusalStaysUntilItIsRead(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.scene.Show(alice)
		r.badge("nobody")
		r.shows(2.9, api.ShowNotRecognised)
		r.watch(2)
		r.has("not_enrolled nobody, match alice", "alice")
	})
}

func TestAReloadInMidChallengeRefusesNobody(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.scene.Show(alice)
		r.shows(1, lookAhead, turnLeft)
		r.alter(func(face *capture.Face) { face.Yaw = 30 })
		r.reload(false)
		r.shows(1, lookAhead)
		r.alter(func(*capture.Face) {})
		r.shows(3, lookAhead, turnLeft, api.ShowWelcome)
		r.has("match alice", "alice")
	})
}

func TestACameraThatFailsOrIsCoveredInvitesNobody(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.scene.Alter(func(o *capture.Observation) { o.Brightness = 0 })
		r.shows(5, api.ShowIdle, api.ShowBlind)
		r.scene.Break(cameras.Fault{Cause: realtime.ErrFrozen})
		r.watch(1)
		r.scene.Alter(func(o *capture.Observation) { o.Repeat = true })
		for range 3 { // each time it is opened, it repeats its frame until that is noticed
			r.scene.Break(nil)
			r.shows(2, api.ShowNoCamera)
			r.scene.Break(cameras.Fault{Cause: realtime.ErrFrozen})
			r.shows(0.1, api.ShowNoCamera)
		}
		r.scene.Break(nil)
		r.scene.Alter(func(*capture.Observation) {})
		r.shows(2, api.ShowNoCamera, api.ShowIdle)
	})
}

func TestNobodyIsJudgedInALockdownOrAtAnUnlockedDoor(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.unlocked = true
		r.scene.Show(alice)
		r.shows(3, api.ShowUnlocked)
		r.unlocked = false
		r.shows(0.5, lookAhead, turnLeft)
		r.objection = api.Lockdown
		r.badge("alice")
		r.shows(3, api.ShowLockdown)
		r.objection = ""
		r.watch(3)
		r.has("lockdown alice, match alice", "alice")
	})
}
