package lab

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/support/parallel"
	"mien/realtime"
	"mien/solver/vec"
)

// A member is an enrolled person.
type member struct {
	*enroll.Profile
	record *enroll.Record
	// frames are all usable ones of the enrolment, in order, for the second paper's systems.
	frames []*capture.Patch
}

// maxMemberFrames is about one VidTIMIT sentence.
const maxMemberFrames = 100

// A gallery is everybody who could be enrolled.
type gallery []*member

func (g gallery) roster() (roster enroll.Roster) {
	for _, m := range g {
		roster = append(roster, &m.Entry)
	}
	slices.SortFunc(roster, func(a, b *enroll.Entry) int { return strings.Compare(a.Name, b.Name) })
	return roster
}

func (g gallery) profiles() realtime.Profiles {
	byName := map[string]*enroll.Profile{}
	for _, m := range g {
		byName[m.Name] = m.Profile
	}
	return func(name string) *enroll.Profile { return byName[name] }
}

func (l *Lab) crops(m *member) []capture.Crop {
	crops, _ := m.record.Crops(l.Models.Recogniser) // they were decoded once already
	return crops
}

// filled returns the gallery with as many simulated people as it takes to reach a size.
func (l *Lab) filled(g gallery, size int) gallery {
	rng := rand.New(rand.NewPCG(9, 9))
	for g = slices.Clone(g); len(g) < size; {
		face := realtime.DrawStranger(&l.Models.Recogniser.Bundle().Calibration, rng)
		entry := enroll.Entry{Name: fmt.Sprint("simulated ", len(g)), Samples: 1, Embedding: face}
		g = append(g, &member{Profile: &enroll.Profile{Entry: entry, Embeddings: vec.RowVector(face), Coordinates: g[0].Coordinates.Slice(0, 0)}})
	}
	return g
}

// enrol takes the daemon's way, but for the check against other people's faces.
func (l *Lab) enrol(clips []*Clip) (gallery, error) {
	step := l.Progress("Enrolling", len(clips))
	members, err := parallel.Try(clips, func(_ int, clip *Clip) (*member, error) {
		defer step()
		m, collector := new(member), new(enroll.Collector)
		err := l.watch(clip.Paths, enroll.FileLimit, func(o capture.Observation) bool {
			if collector.Observe(o); o.Flaw() == capture.Flawless && len(m.frames) < maxMemberFrames {
				m.frames = append(m.frames, o.Face.Crop.View(0), o.Face.Crop.View(1))
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		if m.Profile, m.record, err = l.Enrol(clip.Person, collector); errors.Is(err, enroll.ErrUnusable) {
			return nil, nil
		}
		return m, err
	})
	return slices.DeleteFunc(members, func(m *member) bool { return m == nil }), err
}

// footage is what an attempt would see of a clip.
type footage []capture.Observation

func (l *Lab) footage(clip *Clip) (seen footage, err error) {
	err = l.watch(clip.Paths, config.Default().Timeout.Duration, func(o capture.Observation) bool {
		seen = append(seen, o)
		return true
	})
	return seen, err
}

// view shows footage as an attempt would, and calls look at each look. A protocol
// names only the subject of each probe, so any other face in it is left out.
func (l *Lab) view(seen footage, policy realtime.Policy, look func(*realtime.Viewer)) {
	scene := realtime.NewScene(policy, l.Models)
	for _, o := range seen {
		o.Others = nil
		scene.Observe(o, func(uint64) bool { return false }, func(_ uint64, v *realtime.Viewer) { look(v) })
	}
	scene.Finish(look)
}

// An Answer is what a system says about one probe.
type Answer struct {
	// Scores has one for each member of the gallery, and is nil without a usable face.
	Scores []float64
	// Named is whom the system identifies, if anyone.
	Named string
}

// A system answers probes.
type system struct {
	// policy says what a viewer must gather for it.
	policy realtime.Policy
	// begin starts on a probe. It is called from many goroutines.
	begin func() (look func(*realtime.Viewer), answer func() Answer)
}

// answers lets systems that need the same of a viewer share one, since embedding costs most.
func (l *Lab) answers(systems []system, seen footage) []Answer {
	answers := make([]Answer, len(systems))
	for _, embeds := range []bool{false, true} {
		var policy realtime.Policy
		var looks []func(*realtime.Viewer)
		finish := map[int]func() Answer{}
		for i, s := range systems {
			if s.policy.Embeds() == embeds {
				look, answer := s.begin()
				policy, looks, finish[i] = s.policy, append(looks, look), answer
			}
		}
		if looks == nil {
			continue
		}
		l.view(seen, policy, func(v *realtime.Viewer) {
			for _, look := range looks {
				look(v)
			}
		})
		for i, answer := range finish {
			answers[i] = answer()
		}
	}
	return answers
}

// An Evaluation is a system's answers to a protocol.
type Evaluation struct {
	Options
	Protocol *Protocol
	answers  []Answer
	indexOf  map[string]int // in the gallery
}

// Evaluate runs a protocol through each of some systems, enrolling only once.
func (l *Lab) Evaluate(p *Protocol, options ...Options) (evaluations []*Evaluation, err error) {
	g, err := l.enrol(p.Enrolments)
	if err != nil {
		return nil, err
	}
	if len(g) == 0 {
		return nil, errors.New("nobody could be enrolled: their pictures hold no usable face")
	}
	indexOf := map[string]int{}
	for i, m := range g {
		indexOf[m.Name] = i
	}
	systems := make([]system, len(options))
	prepared := l.Progress("Preparing", len(options))
	for i, o := range options {
		if systems[i], err = l.system(o, g); err != nil {
			return nil, err
		}
		evaluations = append(evaluations, &Evaluation{o, p, make([]Answer, len(p.Probes)), indexOf})
		prepared()
	}
	scored := l.Progress("Scoring", len(p.Probes))
	_, err = parallel.Try(p.Probes, func(probe int, clip *Clip) (any, error) {
		defer scored()
		seen, err := l.footage(clip)
		for i, answer := range l.answers(systems, seen) {
			evaluations[i].answers[probe] = answer
		}
		return nil, err
	})
	return evaluations, err
}

// eachTrial visits every claim against every probe.
func (e *Evaluation) eachTrial(visit func(claim string, probe *Clip, score float64)) {
	for _, claim := range e.Protocol.Enrolments {
		index, enrolled := e.indexOf[claim.Person]
		for i, probe := range e.Protocol.Probes {
			score := math.Inf(-1)
			if scores := e.answers[i].Scores; enrolled && scores != nil {
				score = scores[index]
			}
			visit(claim.Person, probe, score)
		}
	}
}
