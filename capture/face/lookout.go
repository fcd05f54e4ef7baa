package face

import (
	"image"
	"time"

	"mien/capture"
)

// A lookout decides how hard to search while there is no track, so that a
// camera on an empty scene costs next to nothing.
type lookout struct {
	scene    thumbnail // when the last round of sweeps began
	next     int       // the round's next sweep
	began    time.Time
	searched time.Time
	started  bool
}

const (
	sweepEvery = 60 * time.Millisecond
	// idleRoundEvery catches what crept in too slowly to count as a change.
	idleRoundEvery = 5 * time.Second
)

// plan returns the sweeps to run on a frame, and the frame's brightness.
func (l *lookout) plan(frame *capture.Frame) ([]sweep, float64) {
	scene := newThumbnail(&frame.Image)
	if frame.Still {
		return sweeps, scene.brightness()
	}
	if l.started && frame.Time.Sub(l.searched) < sweepEvery {
		return nil, scene.brightness()
	}
	if !l.started || l.next == len(round) && (scene.differs(&l.scene) || frame.Time.Sub(l.began) >= idleRoundEvery) {
		*l = lookout{scene: scene, began: frame.Time, started: true}
	}
	if l.next == len(round) {
		return nil, scene.brightness()
	}
	l.next, l.searched = l.next+1, frame.Time
	return round[l.next-1 : l.next], scene.brightness()
}

// A round spreads the sweeps over successive frames, the likeliest twice.
var round = []sweep{sweeps[0], sweeps[1], sweeps[2], sweeps[0], sweeps[3], sweeps[4]}

// A thumbnail holds the mean grey level of each cell in a grid over the frame.
type thumbnail [thumbnailSide * thumbnailSide]float32

const thumbnailSide = 12

func newThumbnail(picture *image.RGBA) (t thumbnail) {
	const samples = 5 // along each side of a cell: enough to average noise away
	const side = thumbnailSide * samples
	for y := range side {
		line := picture.Pix[y*picture.Rect.Dy()/side*picture.Stride:]
		for x := range side {
			t[y/samples*thumbnailSide+x/samples] += capture.Grey(line[4*(x*picture.Rect.Dx()/side):]) / (samples * samples)
		}
	}
	return t
}

func (t *thumbnail) brightness() (mean float64) {
	for _, v := range t {
		mean += float64(v) / float64(len(t))
	}
	return mean
}

func (t *thumbnail) differs(other *thumbnail) bool {
	const noise = 8
	for i, v := range t {
		if v > other[i]+noise || v < other[i]-noise {
			return true
		}
	}
	return false
}
