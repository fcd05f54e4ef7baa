package doorstep

import (
	"time"

	"mien/api"
	"mien/capture"
	"mien/internal/service/daemon"
)

const (
	// After each refusal a face waits twice as long as after the one before.
	firstPause, longestPause = 3 * time.Second, time.Minute
	// A missed turn is an ordinary mistake, so liveness is tried this often without any change.
	livenessTries = 3
)

// A visit is one face's stay at the door, however often its track breaks.
//
//	due --a grant--> admitted
//	 | ^
//	 v +--the pause is over, and something has changed
//	refused
type visit struct {
	state state
	// faces are how it has been seen, the latest last.
	faces []capture.Embedding
	since time.Time // of its arrival, or its last verdict
	away  time.Duration

	verdict api.Verdict
	// opened is what the screen says to an admitted visit.
	opened   api.Message
	refusals int
	// refusedIn is what the refusal rested on, and changed is set once the face looks different or has been away.
	refusedIn circumstances
	changed   bool
}

type state int

const (
	due state = iota
	refused
	admitted
)

// circumstances are all that decides a verdict, beside the face.
type circumstances struct {
	epoch    daemon.Epoch
	obstacle api.Reason
}

func (v *visit) admit(verdict api.Verdict, opened api.Message) {
	v.state, v.since, v.verdict, v.opened = admitted, time.Now(), verdict, opened
}

func (v *visit) refuse(verdict api.Verdict, c circumstances) {
	v.state, v.since, v.verdict, v.refusedIn, v.changed = refused, time.Now(), verdict, c, false
	v.refusals++
}

// reconsider makes a refused visit due again, if it has waited and another try could end otherwise.
func (v *visit) reconsider(now func(person string) circumstances) {
	if v.state == refused && v.rested() && (v.triesAgain() || now(v.verdict.Person) != v.refusedIn) {
		v.state = due
	}
}

func (v *visit) rested() bool {
	return time.Since(v.since) >= min(firstPause<<min(v.refusals-1, 8), longestPause)
}

func (v *visit) triesAgain() bool {
	return v.changed || v.verdict.Reason == api.NotLive && v.refusals < livenessTries
}
