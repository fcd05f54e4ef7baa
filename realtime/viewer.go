package realtime

import (
	"time"

	"mien/capture"
	"mien/enroll"
)

const (
	// The first look needs this much of one track.
	minFrames     = 5
	minEmbeddings = 3
	// Embeddings cost most, and neighbouring frames add little. The first few
	// come from every other frame, and then there is one for each look.
	lookEvery = 380 * time.Millisecond
	// MaxLooks caps an impostor's chances within one attempt.
	MaxLooks = 12
	// minKinship is the least cosine of a frame to a window of the same face.
	minKinship = 0.88
)

// A Viewer keeps the window of an attempt, and decides when it is worth a look.
type Viewer struct {
	window   *Window
	embedder capture.Embedder // nil if the policy needs none

	track         uint64
	stills        bool
	frames, looks int
	embeddings    int
	looked        time.Time
}

// NewViewer returns a viewer that gathers what the policy needs.
func NewViewer(policy Policy, models enroll.Models) *Viewer {
	v := &Viewer{window: NewWindow(models.Background.UBM)}
	if policy.embeds() {
		v.embedder = models.Embedder
	}
	return v
}

// Observe takes the next frame, and reports whether it is time for a look.
// Pictures all count as one clip, which gets its look from Finish.
func (v *Viewer) Observe(o capture.Observation) (look bool) {
	if o.Repeat || o.Flaw() != capture.Flawless {
		return false
	}
	v.frames++
	if o.Still != v.stills || !o.Still && o.Face.Track != v.track {
		v.window.Clear()
		v.track, v.stills = o.Face.Track, o.Still
	}
	if o.Still {
		v.addPicture(o.Face)
		return false
	}
	v.addFrame(o)
	if !v.ready() || v.Exhausted() || v.looks > 0 && !v.due(o.Time) {
		return false
	}
	v.looks, v.looked = v.looks+1, o.Time
	return true
}

// Skip counts a frame that no look needs.
func (v *Viewer) Skip(o capture.Observation) {
	if !o.Repeat && o.Flaw() == capture.Flawless {
		v.frames++
	}
}

func (v *Viewer) addFrame(o capture.Observation) {
	// A face and its mirror image, shifted differently from frame to frame.
	views := []*capture.Patch{o.Face.Crop.View(2 * v.frames), o.Face.Crop.View(2*v.frames + 1)}
	mean, count := v.window.Embedding()
	due := v.due(o.Time)
	if count < minEmbeddings {
		due = v.window.Len()%2 == 0
	}
	if v.embedder == nil || !due {
		v.window.Add(nil, views...)
		return
	}
	// Mirroring every other face gains what embedding both would, at no cost.
	crop := o.Face.Crop
	if v.embeddings%2 == 1 {
		crop = crop.Mirrored()
	}
	embedding := v.embedder.Embed(crop)
	embedding = embedding.Unit()
	kinship := embedding.Cosine(&mean)
	v.embeddings++
	if count > 0 && kinship < minKinship {
		v.window.Clear() // the track has slid onto another face
	}
	v.window.Add(embedding.Scaled(o.Face.Quality()), views...)
}

func (v *Viewer) addPicture(face *capture.Face) {
	var embedding *capture.Embedding
	if v.embedder != nil {
		embedding = new(capture.EmbedPicture(v.embedder, face.Crop)).Scaled(face.Quality())
	}
	v.window.Add(embedding, face.Crop.AllViews()...)
}

func (v *Viewer) due(now time.Time) bool { return now.Sub(v.looked).Abs() >= lookEvery }

func (v *Viewer) ready() bool {
	_, embeddings := v.window.Embedding()
	return v.window.Len() >= minFrames && (v.embedder == nil || embeddings >= minEmbeddings)
}

// Finish reports whether pictures await their look.
func (v *Viewer) Finish() (look bool) {
	if look = v.stills && v.window.Len() > 0; look {
		v.looks++
	}
	return look
}

// Looks counts the looks so far.
func (v *Viewer) Looks() int { return v.looks }

// Exhausted reports whether the attempt has had all its looks.
func (v *Viewer) Exhausted() bool { return v.looks >= MaxLooks }

// Frames counts the usable frames so far.
func (v *Viewer) Frames() int { return v.frames }

// Window returns the window, which changes with the next frame.
func (v *Viewer) Window() *Window { return v.window }
