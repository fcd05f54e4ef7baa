// Package capture holds the plain Go types that carry pictures and faces
// through mien, and the interfaces of the parts that produce them. Its
// subpackages implement those on OpenCV.
package capture

import (
	"image"
	"slices"
	"time"

	"mien/capture/bundle"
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
	// Face is the most prominent one, and nil if there is none. Others are near too.
	Face   *Face
	Others []*Face
	// MinFaceSize is the watcher's to set, on their copy. A smaller face is too far.
	MinFaceSize float64
}

// Each returns the observation once for each face, as if that were alone.
func (o Observation) Each() (each []Observation) {
	if o.Face == nil {
		return nil
	}
	for _, face := range append([]*Face{o.Face}, o.Others...) {
		o.Face, o.Others = face, nil
		each = append(each, o)
	}
	return each
}

// A Detection is where a face is in a picture.
type Detection struct {
	// Pose maps the pixels of the face's Crop to the picture's.
	Pose Similarity
	// Yaw is roughly how many degrees the head is turned to the picture's right.
	Yaw float64
	// Quality is how sure the detector is, from 0 to 1. A face that is turned, blurred or covered is badly aligned too.
	Quality float64
}

// Centre is the middle of the face.
func (d Detection) Centre() Point { return d.Pose.Apply(CropCentre) }

// EyeDistance is the number of pixels between the eyes, if the face were turned to the camera.
func (d Detection) EyeDistance() float64 { return d.Pose.Scale() * CropEyeDistance }

// A Face is one face in one frame.
type Face struct {
	Detection
	// Track stays the same for as long as one face is followed without a break.
	Track uint64
	// Size is its width, as a share of the frame's longer side. Prominence is less for a face away from the middle.
	Size, Prominence float64
	// AtEdge marks a face that is cut off at the side of the frame.
	AtEdge bool
	// Covered marks a face whose nose and mouth are hidden.
	Covered bool
	// Brightness, Detail and Sharpness are those of its Patch, before Crop was brightened.
	Brightness, Detail, Sharpness float64
	Crop                          Crop
	Surroundings                  Surroundings
}

// NewFace measures a crop, and then brightens it.
func NewFace(d Detection, crop Crop) *Face {
	patch := crop.Patch()
	crop.Brighten()
	return &Face{Detection: d, Brightness: patch.Brightness(), Detail: patch.Detail(), Sharpness: patch.Sharpness(), Crop: crop}
}

// A Detector finds faces in pictures. It is not for concurrent use.
type Detector interface {
	// Sweeps counts, level by level, the searches that cover a picture. The first level finds most faces.
	Sweeps(size image.Point) []int
	Search(picture *image.RGBA, level, sweep int) []Detection
	// Follow quickly corrects a guess, and reports whether there is a face.
	Follow(picture *image.RGBA, guess Detection) (Detection, bool)
	// Align places a face as exactly as it can.
	Align(picture *image.RGBA, guess Detection) Detection
	Close() error
}

// A Tracker finds the near faces and follows them. It is not for concurrent use.
type Tracker interface {
	Observe(frame *Frame) Observation
	// Reset forgets the frames so far.
	Reset()
	Close() error
}

// A Recogniser maps faces to points that lie close together for one person.
// It is safe for concurrent use.
type Recogniser interface {
	// Embed returns a point of unit length.
	Embed(Crop) Embedding
	// Align cuts a crop anew, which another detector may have placed.
	Align(Crop) Crop
	// Bundle has the fingerprint, by which points of different recognisers are told apart, and what their cosines mean.
	Bundle() *bundle.Bundle
}
