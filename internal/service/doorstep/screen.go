package doorstep

import (
	"slices"
	"time"

	"mien/api"
	"mien/capture"
)

const (
	// noticeFor is how long it takes to read a verdict.
	noticeFor = 3 * time.Second
	// adviceAfter keeps a passing flaw from becoming advice, and blindAfter a passing shadow.
	adviceAfter = 700 * time.Millisecond
	blindAfter  = 2 * time.Second
)

// A notice is a verdict that stays on the screen for a while, wherever its face goes.
type notice struct {
	api.Screen
	until time.Time
}

func (n notice) shows(m api.Message) bool { return n.Message == m && time.Now().Before(n.until) }

func (d *Doorstep) announce(s api.Screen) { d.Visits.notice = notice{s, time.Now().Add(noticeFor)} }

// Screen returns what is true now. It is worked out anew each time, so nothing on it can be left over.
func (d *Doorstep) Screen() (s api.Screen) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var asked api.Prompt
	if d.current != nil {
		asked = d.current.Said()
	}
	switch {
	case d.lockedDown():
		s.Message = api.ShowLockdown
	case asked.Action != "" && asked.Action != api.LookAhead:
		s = api.Screen{Message: api.Message(asked.Action), Step: asked.Step, Steps: asked.Steps, Again: asked.Again}
	case time.Now().Before(d.Visits.notice.until) && (d.current == nil || d.current.claim == ""):
		s = d.Visits.notice.Screen
	default:
		s.Message = d.message()
	}
	s.Door, s.Camera = d.Settings.Name, d.Settings.Camera
	return s
}

// message is for a moment without a prompt or a fresh verdict.
func (d *Doorstep) message() api.Message {
	p := d.addressee()
	switch {
	case d.Door.StandsUnlocked() && d.current == nil:
		return api.ShowUnlocked
	case d.noCamera:
		return api.ShowNoCamera
	case d.Visits.last.Sub(d.lit) >= blindAfter && !d.lit.IsZero():
		return api.ShowBlind
	case d.Verifier.Offers(d.Settings.Liveness) != nil, d.circumstances("").obstacle != "":
		return api.ShowOutOfOrder
	case d.current == nil && d.Verifier.Occupied(d.Settings.Camera):
		return api.ShowWait
	case d.current == nil && p != nil && p.visit != nil && p.visit.state == admitted:
		return p.visit.opened
	case d.current == nil && d.Settings.BadgeOnly:
		return api.ShowBadge
	case p != nil && p.needsAdvice():
		return adviceMessages[p.flaw]
	case d.current == nil && p != nil && p.visit != nil && p.visit.state == refused:
		return p.visit.message()
	case d.current != nil || p != nil && p.flaw == capture.Flawless:
		return api.Message(api.LookAhead)
	}
	return api.ShowIdle
}

// addressee is the most prominent face that is no picture, or nil. One that has yet to be judged comes first.
func (d *Doorstep) addressee() *presence {
	people := slices.DeleteFunc(slices.Clone(d.Visits.inView), (*presence).scenery)
	if len(people) == 0 {
		return nil
	}
	return people[max(slices.IndexFunc(people, func(p *presence) bool { return p.flaw > capture.TooFar && (p.visit == nil || p.visit.state == due) }), 0)]
}

func (p *presence) needsAdvice() bool {
	return p.flaw != capture.Flawless && time.Since(p.flawSince) >= adviceAfter
}

// advise gives those who follow the events the advice that is on the screen, and an empty text when it ends.
func (d *Doorstep) advise() {
	advice := ""
	if p := d.addressee(); p != nil && p.needsAdvice() {
		advice = p.flaw.Advice()
	}
	if advice != d.advice && !d.Verifier.Occupied(d.Settings.Camera) {
		d.advice = advice
		d.Door.Publish(api.Event{Kind: api.Prompted, Text: advice})
	}
}

var adviceMessages = map[capture.Flaw]api.Message{
	capture.TooDark: api.ShowMoreLight, capture.TooFar: api.ShowComeCloser, capture.AtEdge: api.ShowMiddle,
	capture.TurnedAway: api.Message(api.LookAhead), capture.Covered: api.ShowUncover,
}

// message is for a refused visit.
func (v *visit) message() api.Message {
	if v.triesAgain() {
		return api.ShowTryAgain
	}
	return refusalMessage(v.verdict.Reason)
}

func refusalMessage(reason api.Reason) api.Message {
	switch reason {
	case api.NoMatch, api.NoFace, api.NotEnrolled:
		return api.ShowNotRecognised
	case api.NotLive:
		return api.ShowNotConfirmed
	case api.NotAllowed, api.NotStarted, api.Suspended:
		return api.ShowNotAllowed
	case api.Expired:
		return api.ShowExpired
	case api.LockedOut:
		return api.ShowLockedOut
	case api.Lockdown:
		return api.ShowLockdown
	default:
		return api.ShowOutOfOrder
	}
}

// openingMessage goes by the output that works the lock, if there is one.
func openingMessage(opening api.Event) api.Message {
	switch lock := opening.Lock(); {
	case opening.Kind == api.Overruled:
		return api.ShowNotAllowed
	case opening.Kind != api.Opened || lock != nil && !lock.Delivered:
		return api.ShowNotOpened
	case lock != nil && lock.Output != api.ToRelay && lock.Answer == "":
		return api.ShowPassedOn
	}
	return api.ShowWelcome
}
