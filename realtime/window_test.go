package realtime

import (
	"math"
	"slices"
	"testing"

	"mien/capture"
	"mien/capture/dct"
	"mien/enroll/background"
	"mien/internal/dev/fixture"
	"mien/solver/gmm"
	"mien/solver/vec"
)

func patches(count int) (all []*capture.Patch) {
	for person := range count {
		all = append(all, fixture.Crop(person, 0).Patch())
	}
	return all
}

func recomputed(ubm *gmm.Model, frames []*capture.Patch) gmm.Stats {
	total := ubm.NewStats()
	for _, frame := range frames {
		total.Add(background.Stats(ubm, []*capture.Patch{frame}))
	}
	return total
}

func TestWindowEqualsARecomputationAfter100000Frames(t *testing.T) {
	rng, pool := fixture.Rand(1), patches(97)
	ubm := gmm.Initial(vec.Gaussian(2, dct.Dim, rng), 2, rng) // small, for speed
	window := NewWindow(ubm)
	var frames []*capture.Patch
	for i := range 100_000 {
		frames = append(frames, pool[rng.IntN(len(pool))])
		window.Add(nil, frames[i])
	}
	last := frames[len(frames)-WindowFrames:]
	fixture.Equal(t, "statistics", window.Stats(), recomputed(ubm, last))
	fixture.Equal(t, "it holds the last frames, in order", slices.Equal(window.Patches(), last), true)
}

func TestWindowDropsFramesThatAreNotFinite(t *testing.T) {
	ubm, frames, nan := background.Default().UBM, patches(WindowFrames), float32(math.NaN())
	window := NewWindow(ubm)
	for _, frame := range frames {
		window.Add(capture.Embedding{1}, frame)
		window.Add(nil, frame, &capture.Patch{7: nan})
		window.Add(capture.Embedding{nan}, frame)
	}
	fixture.Equal(t, "statistics", window.Stats(), recomputed(ubm, frames))
	mean, count := window.Embedding(), window.Embeddings().Rows
	fixture.Near(t, "mean embedding", mean[0], 1, 1e-6)
	fixture.Equal(t, "embeddings", count, WindowFrames)
}

func TestClearedWindowKeepsNothing(t *testing.T) {
	ubm, frames := background.Default().UBM, patches(WindowFrames+7)
	window := NewWindow(ubm)
	for _, frame := range frames {
		window.Add(capture.Embedding{1}, frame)
	}
	window.Clear()
	window.Add(nil, frames[0])
	fixture.Equal(t, "statistics", window.Stats(), recomputed(ubm, frames[:1]))
	fixture.Equal(t, "embeddings", window.Embeddings().Rows, 0)
}

func TestFullWindowAllocatesNothing(t *testing.T) {
	window, frames := NewWindow(background.Default().UBM), patches(WindowFrames+1)
	fill := func() {
		for _, frame := range frames {
			window.Add(nil, frame, frames[0])
		}
	}
	fill()
	fixture.Equal(t, "allocations", testing.AllocsPerRun(2, fill), 0)
}

func BenchmarkWindowAdd(b *testing.B) {
	window, frame := NewWindow(background.Default().UBM), patches(1)[0]
	for b.Loop() {
		window.Add(nil, frame)
	}
}
