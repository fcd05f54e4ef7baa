package realtime

import (
	"time"

	"mien/capture"
	"mien/enroll"
)

const (
	// The first look needs this much of one track.
	minFrames     = 4
	minEmbeddings = 2
	// Embeddings cost most, and neighbouring frames add little. The first ones come
	// from every other frame, and then from the best frame before each look.
	lookEvery = 380 * time.Millisecond
)

// A Viewer keeps the window of one face, and decides when it is worth a look.
type Viewer struct {
	window     *Window
	recogniser capture.Recogniser // nil if the policy needs none
	stills     bool

	frames, embeddings int
	best               *capture.Observation // since the last embedding
	// recent are the last faces that were embedded.
	recent    []embedded
	looked    time.Time
	hasLooked bool
}

type embedded struct {
	capture.Observation
	embedding capture.Embedding
}

// NewViewer returns a viewer that gathers what the policy needs.
func NewViewer(policy Policy, models enroll.Models) *Viewer {
	v := &Viewer{window: NewWindow(models.Background.UBM)}
	if policy.Embeds() {
		v.recogniser = models.Recogniser
	}
	return v
}

// Observe takes the face's next usable frame, and reports whether it is time
// for a look. Pictures all count as one clip, which gets its look at the end.
func (v *Viewer) Observe(o capture.Observation) (look bool) {
	if v.frames, v.stills = v.frames+1, o.Still; o.Still {
		v.addPicture(o.Face)
		return false
	}
	due := !v.hasLooked || o.Time.Sub(v.looked).Abs() >= lookEvery
	// A face and its mirror image, shifted differently from frame to frame.
	v.window.Add(v.embed(o, due), o.Face.Crop.View(2*v.frames), o.Face.Crop.View(2*v.frames+1))
	if look = due && v.window.Len() >= minFrames && !v.lacksEmbeddings(); look {
		v.hasLooked, v.looked = true, o.Time
	}
	return look
}

func (v *Viewer) lacksEmbeddings() bool {
	return v.recogniser != nil && v.window.Embeddings().Rows < minEmbeddings
}

// embed returns the weighted embedding of the best recent face, or nil if none is due.
func (v *Viewer) embed(o capture.Observation, lookDue bool) (weighted capture.Embedding) {
	if v.best == nil || o.Face.Quality >= v.best.Face.Quality {
		v.best = &o
	}
	due := lookDue && v.hasLooked
	if v.lacksEmbeddings() {
		due = v.window.Len()%2 == 0
	}
	if v.recogniser == nil || !due {
		return nil
	}
	// Mirroring every other face gains what embedding both would, at no cost.
	crop := v.best.Face.Crop
	if v.embeddings%2 == 1 {
		crop = crop.Mirrored()
	}
	embedding := v.recogniser.Embed(crop)
	if mean := v.window.Embedding(); mean != nil && !capture.SameTrack.Holds(v.recogniser, embedding, mean) {
		v.window.Clear()
		v.recent = nil
	}
	v.recent = append(v.recent[max(len(v.recent)+1-minEmbeddings, 0):], embedded{*v.best, embedding})
	weighted.Add(v.best.Face.Quality, embedding)
	v.embeddings, v.best = v.embeddings+1, nil
	return weighted
}

func (v *Viewer) addPicture(face *capture.Face) {
	var weighted capture.Embedding
	if v.recogniser != nil {
		weighted.Add(face.Quality, capture.EmbedPicture(v.recogniser, face.Crop))
	}
	v.window.Add(weighted, face.Crop.AllViews()...)
}

// Window returns the window, which changes with the next frame.
func (v *Viewer) Window() *Window { return v.window }
