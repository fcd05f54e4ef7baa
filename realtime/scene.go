package realtime

import (
	"maps"
	"slices"

	"mien/capture"
	"mien/enroll"
)

// MaxLooks caps the chances of each face within one attempt.
const MaxLooks = 12

// A Scene gives each near face of an attempt a viewer of its own, and counts their looks.
type Scene struct {
	policy Policy
	models enroll.Models
	// tracks has a viewer for each face in the last frame. Pictures have no tracks:
	// there the most prominent faces go together, then the next ones, and so on.
	tracks   map[uint64]*Viewer
	pictures []*Viewer

	frames, looks, mostFaces int
}

// NewScene returns a scene that has shown nothing yet.
func NewScene(policy Policy, models enroll.Models) *Scene {
	return &Scene{policy: policy, models: models, tracks: map[uint64]*Viewer{}}
}

// Observe takes the next frame, and calls look for each face that is due one. It
// passes over the tracks that are settled.
func (s *Scene) Observe(o capture.Observation, settled func(track uint64) bool, look func(track uint64, v *Viewer)) {
	each := o.Each()
	maps.DeleteFunc(s.tracks, func(track uint64, _ *Viewer) bool {
		return !slices.ContainsFunc(each, func(o capture.Observation) bool { return o.Face.Track == track })
	})
	usable := slices.DeleteFunc(each, func(o capture.Observation) bool { return o.Repeat || o.Flaw() != capture.Flawless })
	s.frames, s.mostFaces = s.frames+min(len(usable), 1), max(s.mostFaces, len(usable))
	for rank, o := range usable {
		if settled(o.Face.Track) || s.Exhausted() {
			continue
		}
		if v := s.viewer(o, rank); v.Observe(o) {
			s.looks++
			look(o.Face.Track, v)
		}
	}
}

func (s *Scene) viewer(o capture.Observation, rank int) *Viewer {
	if o.Still {
		if rank == len(s.pictures) {
			s.pictures = append(s.pictures, NewViewer(s.policy, s.models))
		}
		return s.pictures[rank]
	}
	if s.tracks[o.Face.Track] == nil {
		s.tracks[o.Face.Track] = NewViewer(s.policy, s.models)
	}
	return s.tracks[o.Face.Track]
}

// Finish calls look for each face of the pictures, if there were any.
func (s *Scene) Finish(look func(*Viewer)) {
	for _, v := range s.pictures {
		if v.window.Len() > 0 {
			s.looks++
			look(v)
		}
	}
}

// Faces is the most that were usable at once.
func (s *Scene) Faces() int { return max(s.mostFaces, 1) }

// Frames counts those with a usable face.
func (s *Scene) Frames() int { return s.frames }

// Looks counts the looks so far.
func (s *Scene) Looks() int { return s.looks }

// Exhausted reports whether the attempt has had all its looks.
func (s *Scene) Exhausted() bool { return s.looks >= MaxLooks*s.Faces() }
