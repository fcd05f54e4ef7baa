// Package capture holds the plain Go types that carry pictures and faces
// through mien, and the interfaces of the parts that produce them. Its
// subpackages camera and face implement those on OpenCV.
package capture

import (
	"image"
	"slices"
	"time"
)

// A Frame is one picture from a Source.
type Frame struct {
	Image image.RGBA
	// Time is when a camera delivered the frame. In a recording it is the
	// frame's position, counted from the zero time.
	Time time.Time
	// Still marks a photograph, which has no neighbours to track a face through.
	Still bool
}

// Resize gives the frame a new size, in its old memory if that is large enough.
func (f *Frame) Resize(width, height int) {
	size := 4 * width * height
	f.Image = image.RGBA{Pix: slices.Grow(f.Image.Pix[:0], size)[:size], Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
}

// A Source delivers frames: a camera, a recording or a picture.
type Source interface {
	// Read overwrites frame with the next one. It returns io.EOF after the last.
	Read(frame *Frame) error
	Close() error
}

// An Observation is what a Tracker saw in one frame. It is never changed
// afterwards, so attempts may share it.
type Observation struct {
	Time  time.Time
	Still bool
	// Repeat marks a frame that is no new evidence: the last one again, or one
	// that an infrared emitter left unlit. Its face is the last frame's.
	Repeat bool
	// Brightness is the mean grey level, 0 to 255, of the face or else of the frame.
	Brightness float64
	// Face is nil if there is none.
	Face *Face
	// MinFaceSize is the watcher's to set, on their copy. A smaller face is too far.
	MinFaceSize float64
}

// A Face is the subject of one frame.
type Face struct {
	// Track stays the same for as long as one face is followed without a break.
	Track     uint64
	Landmarks Landmarks
	// Doubt is how far estimates of the landmarks disagree, in eye distances:
	// under 0.01 for a clear face, over 0.1 for a profile.
	Doubt float64
	// Size is its width, as a share of the frame's longer side.
	Size float64
	Crop Crop
	// AtEdge marks a face that is at the side of the frame: a bystander's, or cut off.
	AtEdge bool
	// Patch is Crop.Patch, which tracking and the window both need.
	Patch *Patch
}

// A Tracker finds the subject's face and follows it. It is not for concurrent use.
type Tracker interface {
	Observe(frame *Frame) Observation
	// Reset forgets the frames so far.
	Reset()
	Close() error
}

// An Embedder maps faces to points that lie close together for one person.
// It is safe for concurrent use.
type Embedder interface {
	Embed(Crop) Embedding
	// Fingerprint tells embedders apart whose points cannot be compared.
	Fingerprint() string
}
