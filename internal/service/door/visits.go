package door

import (
	"math/cmplx"
	"slices"
	"time"

	"mien/capture"
)

const (
	// A face has stepped up once it has stayed within one eye distance for this long.
	standFor = 200 * time.Millisecond
	// A visit ends when the doorstep has been empty for a moment, or others have stood there for longer.
	emptyFor  = 3 * time.Second
	othersFor = 20 * time.Second
	// longestFrame keeps the time that a camera was down from ending a visit.
	longestFrame = 250 * time.Millisecond
	maxFaces     = 8
)

// A visit is one face's stay at the door, however often its track breaks.
type visit struct {
	faces []capture.Embedding
	away  time.Duration
	// judgedIn is the epoch of its verdict, and nil before.
	judgedIn any
	admitted string
}

// visits knows who is at a door, and who has had their verdict. It forgets a
// face when its visit ends.
type visits struct {
	recogniser capture.Recogniser

	all     []*visit
	present *visit // nil while the face in view has not stepped up
	track   uint64
	last    time.Time
	empty   time.Duration
	// Where the face has been, and since when.
	spot      capture.Point
	spotSince time.Time
}

// see takes the next frame.
func (v *visits) see(o capture.Observation) {
	passed := min(o.Time.Sub(v.last), longestFrame)
	if v.last, v.empty = o.Time, v.empty+passed; o.Flaw() > capture.TooFar {
		v.empty = 0
	}
	if o.Face == nil || o.Face.Track != v.track || v.empty > emptyFor {
		v.present = nil
	}
	if v.present == nil && v.standing(o) {
		v.present, v.track = v.visitOf(o.Face), o.Face.Track
	}
	v.all = slices.DeleteFunc(v.all, func(visit *visit) bool {
		if visit.away += passed; visit == v.present {
			visit.away = 0
		}
		return v.empty > emptyFor || visit.away > othersFor
	})
}

func (v *visits) standing(o capture.Observation) bool {
	if o.Flaw() != capture.Flawless {
		v.spotSince = o.Time
	} else if centre := o.Face.Centre(); cmplx.Abs(centre-v.spot) > o.Face.EyeDistance() {
		v.spot, v.spotSince = centre, o.Time
	}
	return o.Time.Sub(v.spotSince) >= standFor
}

func (v *visits) visitOf(face *capture.Face) *visit {
	seen := v.recogniser.Embed(face.Crop)
	i := slices.IndexFunc(v.all, func(visit *visit) bool {
		return slices.ContainsFunc(visit.faces, func(known capture.Embedding) bool { return capture.SameVisitor.Holds(v.recogniser, known, seen) })
	})
	if i < 0 {
		i, v.all = len(v.all), append(v.all, new(visit))
	}
	if len(v.all[i].faces) < maxFaces {
		v.all[i].faces = append(v.all[i].faces, seen)
	}
	return v.all[i]
}

// waiting returns the visit that is due a verdict, if there is one. A refusal
// stands only within its epoch: whoever has just been enrolled need not step away.
func (v *visits) waiting(epoch any) *visit {
	if v.present == nil || v.empty > 0 || v.present.admitted != "" || v.present.judgedIn == epoch {
		return nil
	}
	return v.present
}

// refuse notes a visit's verdict.
func (v *visits) refuse(visit *visit, epoch any) {
	visit.judgedIn = epoch
}

// admit notes whom the face in view has turned out to be, and reports whether that is news.
func (v *visits) admit(name string) (first bool) {
	first = !slices.ContainsFunc(v.all, func(visit *visit) bool { return visit.admitted == name })
	if v.present == nil {
		v.all = append(v.all, &visit{admitted: name})
	} else {
		v.present.admitted = name
	}
	return first
}
