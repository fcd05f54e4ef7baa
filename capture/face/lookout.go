package face

import "time"

// A lookout spreads the search for new faces over successive frames, so that a
// camera on an empty scene costs next to nothing.
type lookout struct {
	scene    thumbnail // when the last round of sweeps began
	round    [][2]int  // the levels and sweeps that are left of it
	began    time.Time
	searched time.Time
	started  bool
}

const (
	// Every other pause is half as long again, so as not to fall in step with an infrared emitter.
	sweepEvery = 30 * time.Millisecond
	// While a face is being followed, others are looked for at leisure.
	leisurelyEvery = 250 * time.Millisecond
	// idleRoundEvery catches what crept in too slowly to count as a change.
	idleRoundEvery = 5 * time.Second
)

// next returns the sweep to run on a frame, if one is due. Sweeps counts those of each level.
func (l *lookout) next(now time.Time, scene *thumbnail, sweeps []int, tracking bool) (level, sweep int, due bool) {
	pause := sweepEvery
	if tracking {
		pause = leisurelyEvery
	}
	if l.started && now.Sub(l.searched) < pause*time.Duration(2+len(l.round)%2)/2 {
		return 0, 0, false
	}
	if !l.started || len(l.round) == 0 && (scene.differs(&l.scene) || now.Sub(l.began) >= idleRoundEvery) {
		*l = lookout{scene: *scene, round: newRound(sweeps), began: now, started: true}
	}
	if len(l.round) == 0 {
		return 0, 0, false
	}
	next := l.round[0]
	l.round, l.searched = l.round[1:], now
	return next[0], next[1], next[0] < len(sweeps) && next[1] < sweeps[next[0]] // the frames' size may have changed
}

// newRound comes back to the first sweep again and again, since it finds most faces.
func newRound(sweeps []int) (round [][2]int) {
	for level, count := range sweeps {
		for sweep := range count {
			if len(round)%4 == 3 {
				round = append(round, [2]int{})
			}
			round = append(round, [2]int{level, sweep})
		}
	}
	return round
}
