package doorstep

import (
	"math"
	"math/cmplx"
	"slices"
	"time"

	"mien/capture"
)

const (
	// A face has stepped up once it has stayed within one eye distance for standFor.
	// One that is turned gets longer to come round, since a challenge starts from where the head is.
	standFor, turnedFor = 200 * time.Millisecond, 1500 * time.Millisecond
	turnedYaw           = 20
	// A face has left when the doorstep has been empty for a moment, or others have stood there for longer.
	emptyFor  = 3 * time.Second
	othersFor = 20 * time.Second
	// A face that nothing has happened to for this long is taken for a poster.
	sceneryAfter = time.Minute
	// longestFrame keeps the time that a camera was down from ending a visit.
	longestFrame = 250 * time.Millisecond
	// lookEvery is how often a refused face is looked at for a change.
	lookEvery = time.Second
	maxFaces  = 8
)

// Visits knows who is at a door. It forgets a face when that has left, and a refused one after the longest pause.
type Visits struct {
	Recogniser capture.Recogniser

	all []*visit
	// inView are the faces of the last frame, the most prominent first.
	inView []*presence
	last   time.Time
	empty  time.Duration
	notice notice
}

// A presence is one track.
type presence struct {
	face *capture.Face
	// visit is nil until the face has stepped up.
	visit *visit
	// Where the face has been and what was wrong with it, each since when.
	spot                 capture.Point
	flaw                 capture.Flaw
	spotSince, flawSince time.Time
	// faced is when it was last towards the camera, and looked when it was last embedded.
	faced, looked time.Time
	// ready is set while an attempt can start on it.
	ready bool
}

// scenery reports whether the face has been there for so long, with nothing happening, that it is likely a picture.
func (p *presence) scenery() bool {
	if p.visit != nil && p.flaw == capture.Flawless {
		return time.Since(p.visit.since) > sceneryAfter
	}
	return time.Since(p.flawSince) > sceneryAfter
}

// see takes the next frame.
func (v *Visits) see(o capture.Observation) {
	passed := min(o.Time.Sub(v.last), longestFrame)
	v.last, v.empty = o.Time, v.empty+passed
	var inView []*presence
	for _, o := range o.Each() {
		p := v.follow(o)
		if inView = append(inView, p); p.flaw > capture.TooFar && !p.scenery() {
			v.empty = 0
		}
	}
	v.inView = inView
	v.all = slices.DeleteFunc(v.all, func(visit *visit) bool { return v.over(visit, passed) })
}

func (v *Visits) follow(o capture.Observation) *presence {
	p := v.onTrack(o.Face.Track)
	if p == nil {
		p = &presence{flaw: o.Flaw(), flawSince: o.Time, spot: o.Face.Centre(), spotSince: o.Time, faced: o.Time}
	}
	if p.face = o.Face; o.Flaw() != p.flaw {
		p.flaw, p.flawSince = o.Flaw(), o.Time
	}
	if p.flaw != capture.Flawless || cmplx.Abs(o.Face.Centre()-p.spot) > o.Face.EyeDistance() {
		p.spot, p.spotSince = o.Face.Centre(), o.Time
	}
	stood := o.Time.Sub(p.spotSince)
	if math.Abs(o.Face.Yaw) <= turnedYaw {
		p.faced = o.Time
	}
	turning := p.faced != o.Time && o.Time.Sub(p.faced) < turnedFor
	switch p.ready = stood >= standFor && !turning; {
	case p.flaw == capture.TooFar && o.Time.Sub(p.flawSince) > emptyFor:
		p.visit = nil
	case !p.ready:
	case p.visit == nil:
		p.visit, p.looked = v.visitOf(o.Face), o.Time
	case p.visit.state == refused && !p.visit.changed && !p.scenery() && o.Time.Sub(p.looked) >= lookEvery:
		v.note(p.visit, v.Recogniser.Embed(o.Face.Crop))
		p.looked = o.Time
	}
	return p
}

func (v *Visits) onTrack(track uint64) *presence {
	if i := slices.IndexFunc(v.inView, func(p *presence) bool { return p.face.Track == track }); i >= 0 {
		return v.inView[i]
	}
	return nil
}

// over counts how long a visit has been away, and reports whether it can be forgotten.
func (v *Visits) over(visit *visit, passed time.Duration) bool {
	if visit.away += passed; v.present(visit) {
		visit.away = 0
	}
	left := visit.away > othersFor || min(visit.away, v.empty) > emptyFor
	if visit.refusals == 0 || visit.state == admitted {
		return left
	}
	visit.changed = visit.changed || left
	return visit.away > longestPause
}

func (v *Visits) present(visit *visit) bool {
	return slices.ContainsFunc(v.inView, func(p *presence) bool { return p.visit == visit })
}

func (v *Visits) visitOf(face *capture.Face) *visit {
	seen := v.Recogniser.Embed(face.Crop)
	i := slices.IndexFunc(v.all, func(visit *visit) bool {
		return v.hasShown(visit, seen, capture.SameVisitor) && !v.presentBeside(visit, face)
	})
	if i < 0 {
		i, v.all = len(v.all), append(v.all, &visit{since: time.Now()})
	}
	v.note(v.all[i], seen)
	return v.all[i]
}

// presentBeside keeps somebody apart from their own picture on the wall.
func (v *Visits) presentBeside(visit *visit, face *capture.Face) bool {
	return slices.ContainsFunc(v.inView, func(p *presence) bool { return p.visit == visit && p.face.Track != face.Track })
}

// note keeps each new look of a visit's face.
func (v *Visits) note(visit *visit, seen capture.Embedding) {
	if !v.hasShown(visit, seen, capture.SameLook) {
		visit.faces, visit.changed = append(visit.faces[max(len(visit.faces)+1-maxFaces, 0):], seen), true
	}
}

func (v *Visits) hasShown(visit *visit, seen capture.Embedding, likeness capture.Likeness) bool {
	return slices.ContainsFunc(visit.faces, func(known capture.Embedding) bool { return likeness.Holds(v.Recogniser, known, seen) })
}

// due returns the faces in view that are due a verdict.
func (v *Visits) due() []*presence {
	return slices.DeleteFunc(slices.Clone(v.inView), func(p *presence) bool { return p.visit == nil || p.visit.state != due })
}

// admittedAs returns the visit of a person who has been let in and has not left, or nil.
func (v *Visits) admittedAs(person string) *visit {
	if i := slices.IndexFunc(v.all, func(visit *visit) bool { return visit.state == admitted && visit.verdict.Person == person }); i >= 0 {
		return v.all[i]
	}
	return nil
}

// behind returns the visit of the face on a track, which need not have stepped up. It is nil if the track has ended.
func (v *Visits) behind(track uint64) *visit {
	p := v.onTrack(track)
	if p == nil {
		return nil
	} else if p.visit == nil {
		p.visit = v.visitOf(p.face)
	}
	return p.visit
}
