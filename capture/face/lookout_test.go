package face

import (
	"testing"
	"time"

	"mien/internal/dev/fixture"
)

// A watch shows a lookout 100 frames a second.
type watch struct {
	lookout
	now    time.Time
	view   thumbnail
	sweeps []int
}

// lasts counts how often each sweep is run, and all of them.
func (w *watch) lasts(span time.Duration, moving, tracking bool) (runs map[[2]int]int, total int) {
	runs = map[[2]int]int{}
	for end := w.now.Add(span); w.now.Before(end); w.now = w.now.Add(10 * time.Millisecond) {
		if moving {
			w.view[0] += 20
		}
		if level, sweep, due := w.next(w.now, &w.view, w.sweeps, tracking); due {
			runs[[2]int{level, sweep}]++
			total++
		}
	}
	return runs, total
}

func TestARoundHasEverySweepAndKeepsComingBackToTheFirst(t *testing.T) {
	rng := fixture.Rand(1)
	for range 50 {
		w := &watch{sweeps: []int{1, rng.IntN(10), rng.IntN(30), 1}}
		runs, total := w.lasts(idleRoundEvery, false, false)
		fixture.Equal(t, "sweeps", len(runs), 2+w.sweeps[1]+w.sweeps[2])
		fixture.Equal(t, "each of the others runs once", total-runs[[2]int{}], len(runs)-1)
		fixture.Equal(t, "the first has its share", runs[[2]int{}] >= total/4, true)
	}
}

func TestALookoutRestsUntilTheSceneChangesOrTimeIsUp(t *testing.T) {
	w := &watch{sweeps: []int{1, 4, 1}}
	searches := func(span time.Duration) int { _, total := w.lasts(span, false, false); return total }
	round := searches(time.Second)
	fixture.Equal(t, "on a still scene", searches(time.Second), 0)
	w.view[7] = 3
	fixture.Equal(t, "on noise", searches(time.Second), 0)
	w.view[7] = 50
	fixture.Equal(t, "after a change", searches(idleRoundEvery), round)
	fixture.Equal(t, "after a long rest", searches(time.Second), round)
}

func TestALookoutKeepsItsPaceOnABusyScene(t *testing.T) {
	const span = 10 * time.Second
	for tracking, pause := range map[bool]time.Duration{false: sweepEvery, true: leisurelyEvery} {
		_, total := (&watch{sweeps: []int{1, 4, 1}}).lasts(span, true, tracking)
		if most := int(span / pause); total > most || total < most/2 {
			t.Errorf("%d sweeps in %v, with pauses of %v", total, span, pause)
		}
	}
}

func TestALookoutSkipsTheSweepsThatSmallerFramesLack(t *testing.T) {
	w := &watch{sweeps: []int{1, 6, 20, 1}}
	w.lasts(10*time.Millisecond, false, false)
	w.sweeps = []int{1, 1}
	runs, _ := w.lasts(time.Second, false, false)
	fixture.Equal(t, "sweeps", len(runs), 2)
}
