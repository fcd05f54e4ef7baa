// Package realtime turns what a camera sees into verdicts: a sliding window of
// one face, a judge who looks at it now and then, and the attempt around both.
package realtime

import (
	"mien/capture"
	"mien/capture/dct"
	"mien/solver/gmm"
	"mien/solver/vec"
)

// WindowFrames is the length of the papers' video segments.
const WindowFrames = 50

// A Window holds the last frames of one face. Its statistics follow by adding
// the newest frame and subtracting the oldest. Once full, it allocates nothing.
type Window struct {
	ubm       *gmm.Model
	extractor dct.Extractor
	alignment gmm.Alignment
	spare     vec.Matrix

	slots         [WindowFrames]slot // a ring
	oldest, count int
	stats         gmm.Stats
}

type slot struct {
	patch     *capture.Patch
	features  vec.Matrix
	stats     gmm.Stats
	embedding capture.Embedding // nil for most frames
}

// NewWindow returns an empty window.
func NewWindow(ubm *gmm.Model) *Window { return &Window{ubm: ubm, stats: ubm.NewStats()} }

// Add takes in a frame: its embedding, which may be nil, and one or more views.
// It drops one that is not finite, since a NaN could never be subtracted again.
func (w *Window) Add(embedding capture.Embedding, views ...*capture.Patch) {
	if !w.extractor.Extract(&w.spare, views...) || !vec.Finite(embedding) {
		return
	}
	if w.count == WindowFrames {
		w.stats.Subtract(w.slot(0).stats)
		w.oldest, w.count = (w.oldest+1)%WindowFrames, w.count-1
	}
	newest := w.slot(w.count)
	w.count++
	if newest.stats.Counts == nil {
		newest.stats = w.ubm.NewStats()
	}
	newest.patch, newest.embedding = views[0], embedding
	newest.features, w.spare = w.spare, newest.features
	w.alignment.Align(w.ubm, newest.features)
	newest.stats.Collect(&w.alignment)
	w.stats.Add(newest.stats)
}

func (w *Window) slot(age int) *slot { return &w.slots[(w.oldest+age)%WindowFrames] }

// Clear empties the window.
func (w *Window) Clear() {
	w.count = 0
	w.stats.Clear()
}

// Len is the number of frames.
func (w *Window) Len() int { return w.count }

// Stats returns the statistics of all frames. They change with the window.
func (w *Window) Stats() gmm.Stats { return w.stats }

// Patches returns the first view of each frame, oldest first.
func (w *Window) Patches() (patches []*capture.Patch) {
	for i := range w.count {
		patches = append(patches, w.slot(i).patch)
	}
	return patches
}

// Embedding returns the mean direction of the frames' embeddings, or nil if there is none.
func (w *Window) Embedding() (mean capture.Embedding) {
	for i := range w.count {
		if embedding := w.slot(i).embedding; embedding != nil {
			mean.Add(1, embedding)
		}
	}
	return mean.Unit()
}

// Embeddings returns each of them, at unit length.
func (w *Window) Embeddings() (each vec.Matrix) {
	for i := range w.count {
		if embedding := w.slot(i).embedding; embedding != nil {
			each.Append(embedding.Unit())
		}
	}
	return each
}
