package door

import (
	"testing"
	"time"

	"mien/capture"
	"mien/internal/dev/fixture"
)

type doorstep struct {
	visits
	now    time.Time
	tracks uint64
}

// stands shows a person on a new track, who moves by a step in each frame.
func (d *doorstep) stands(person int, span time.Duration, step capture.Point) *visit {
	d.tracks++
	o := fixture.Seen(person, int(d.tracks))
	if o.Face != nil {
		o.Face.Track = d.tracks
	}
	for end := d.now.Add(span); d.now.Before(end); d.now = d.now.Add(fixture.FrameInterval) {
		if o.Time = d.now; o.Face != nil {
			o.Face.Pose.Shift += step
		}
		d.see(o)
	}
	return d.waiting(1)
}

func TestEachVisitGetsOneVerdict(t *testing.T) {
	d := &doorstep{visits: visits{recogniser: fixture.Recogniser("")}, now: time.Unix(1, 0)}
	waits := func(what string, person int, want bool) {
		t.Helper()
		fixture.Equal(t, what, d.stands(person, time.Second, 0) != nil, want)
	}
	fixture.Equal(t, "somebody walks past", d.stands(1, 2*time.Second, 20), nil)
	waits("they step up", 1, true)
	fixture.Equal(t, "admitted", []bool{d.admit("alice"), d.admit("alice")}, []bool{true, false})
	d.stands(fixture.Nobody, 2*time.Second, 0)
	waits("their track broke", 1, false)
	d.now = d.now.Add(time.Minute)
	waits("the camera was down", 1, false)

	waits("the next in the queue", 2, true)
	d.refuse(d.present, 1)
	waits("they stay", 2, false)
	fixture.Equal(t, "the gallery has changed", d.waiting(2) != nil, true)
	waits("the first leans in", 1, false)

	d.stands(fixture.Nobody, 4*time.Second, 0)
	fixture.Equal(t, "faces kept", len(d.all), 0)
	waits("they come back", 1, true)
}
