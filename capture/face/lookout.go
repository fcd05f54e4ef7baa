package face

import (
	"time"

	"mien/capture"
)

// A lookout decides how hard to search while there is no track, so that a
// camera on an empty scene costs next to nothing.
type lookout struct {
	scene    thumbnail // when the last round of sweeps began
	next     int       // the round's next sweep
	began    time.Time
	searched time.Time
	started  bool
}

const (
	// Every other pause is half as long again, so as not to fall in step with an infrared emitter.
	sweepEvery = 60 * time.Millisecond
	// idleRoundEvery catches what crept in too slowly to count as a change.
	idleRoundEvery = 5 * time.Second
)

// plan returns the sweeps to run on a frame.
func (l *lookout) plan(frame *capture.Frame, scene *thumbnail) []sweep {
	if frame.Still {
		return sweeps
	}
	if l.started && frame.Time.Sub(l.searched) < sweepEvery*time.Duration(2+l.next%2)/2 {
		return nil
	}
	if !l.started || l.next == len(round) && (scene.differs(&l.scene) || frame.Time.Sub(l.began) >= idleRoundEvery) {
		*l = lookout{scene: *scene, began: frame.Time, started: true}
	}
	if l.next == len(round) {
		return nil
	}
	l.next, l.searched = l.next+1, frame.Time
	return round[l.next-1 : l.next]
}

// A round spreads the sweeps over successive frames, the likeliest twice.
var round = []sweep{sweeps[0], sweeps[1], sweeps[2], sweeps[0], sweeps[3], sweeps[4]}
