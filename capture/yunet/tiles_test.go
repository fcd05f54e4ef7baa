package yunet

import (
	"image"
	"slices"
	"testing"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func TestEachLevelShowsEverySmallFaceWholeInSomeTile(t *testing.T) {
	rng, sizes := fixture.Rand(1), []image.Point{{1, 1}, {320, 256}, {640, 480}, {1920, 1080}, {2160, 3840}, {8000, 60}}
	for range 100 {
		sizes = append(sizes, image.Pt(1+rng.IntN(8000), 1+rng.IntN(8000)))
	}
	for _, size := range sizes {
		for level, poses := range tiles(size) {
			side := min(overlap*poses[0].Scale(), float64(min(size.X, size.Y)))
			for range 50 {
				// A third of the faces touch each edge.
				along := func(length int) float64 { return min(max(3*rng.Float64()-1, 0), 1)*(float64(length)-side) - 0.5 }
				corner := complex(along(size.X), along(size.Y))
				if !slices.ContainsFunc(poses, func(pose capture.Similarity) bool {
					return shows(pose, corner) && shows(pose, corner+complex(side, side))
				}) {
					t.Fatalf("level %d of %v misses a face of %.0f pixels at %v", level, size, side, corner)
				}
			}
		}
	}
}

func shows(tile capture.Similarity, p capture.Point) bool {
	const halfPixel = 0.5 + 1e-6
	p = tile.Inverse().Apply(p)
	return min(real(p), imag(p), float64(tileSize.X-1)-real(p), float64(tileSize.Y-1)-imag(p)) >= -halfPixel
}

func TestTheWorkIsCappedInAPictureOfAnySize(t *testing.T) {
	for _, size := range []image.Point{{640, 480}, {3840, 2160}, {16000, 12800}, {16000, 1}} {
		if counts := countTiles(size); counts[0] != 1 || len(counts) > maxLevels+1 || slices.Max(counts) > 100 {
			t.Errorf("%v has the tiles %v", size, counts)
		}
	}
}
