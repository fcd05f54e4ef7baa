package yunet

import (
	"cmp"
	"image"
	"math"
	"math/cmplx"
	"slices"

	"mien/capture"
)

// Every search is of one tile, so it costs the same in a picture of any size.
var tileSize = image.Pt(320, 256)

const (
	// overlap holds whole any face that the coarser level was too coarse for.
	overlap = 40
	// At finestZoom, the smallest usable face is as small as the network sees.
	finestZoom = 3.2
	maxLevels  = 4
)

// tiles returns the poses of a picture's tiles, level by level, each from the middle
// outwards. The first shows all of it, and each next one twice the detail. The
// last stands back, for a face that fills the picture.
func tiles(size image.Point) (levels [][]capture.Similarity) {
	whole, middle := max(float64(size.X)/float64(tileSize.X), float64(size.Y)/float64(tileSize.Y)), capture.Middle(size)
	levels = [][]capture.Similarity{{capture.Centred(tileSize, whole, middle)}}
	for zoom := whole; zoom > finestZoom && len(levels) < maxLevels; {
		zoom /= 2
		var centres []capture.Point
		for _, y := range spread(size.Y, tileSize.Y, zoom) {
			for _, x := range spread(size.X, tileSize.X, zoom) {
				centres = append(centres, complex(x, y))
			}
		}
		slices.SortStableFunc(centres, func(a, b capture.Point) int { return cmp.Compare(cmplx.Abs(a), cmplx.Abs(b)) })
		var level []capture.Similarity
		for _, centre := range centres {
			level = append(level, capture.Centred(tileSize, zoom, middle+centre))
		}
		levels = append(levels, level)
	}
	return append(levels, []capture.Similarity{capture.Centred(tileSize, 2.5*whole, middle)})
}

// spread returns the centres of tiles that cover one side of a picture, counted from its middle.
func spread(side, tile int, zoom float64) (centres []float64) {
	beyond := float64(side) - zoom*float64(tile)
	if beyond <= 0 {
		return []float64{0}
	}
	steps := math.Ceil(beyond / (zoom * float64(tile-overlap)))
	for i := 0.0; i <= steps; i++ {
		centres = append(centres, beyond*(i/steps-0.5))
	}
	return centres
}

func countTiles(size image.Point) (counts []int) {
	for _, level := range tiles(size) {
		counts = append(counts, len(level))
	}
	return counts
}
