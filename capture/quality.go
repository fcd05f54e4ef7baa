package capture

import "math"

// A Flaw is why a frame is of no use for recognition.
type Flaw int

// The flaws, the gravest first.
const (
	TooDark Flaw = iota
	NoFace
	TooFar
	AtEdge
	TurnedAway
	Flawless
)

const (
	minFaceBrightness = 18
	minBrightness     = 12 // of a frame without a face
	minEyeDistance    = 17
	maxYaw            = 0.5
	maxDoubt          = 0.07
)

// Flaw judges exposure on the face where there is one, since a face that is
// lit by infrared stands in a black picture.
func (o Observation) Flaw() Flaw {
	switch face := o.Face; {
	case face == nil && o.Brightness < minBrightness, face != nil && o.Brightness < minFaceBrightness:
		return TooDark
	case face == nil:
		return NoFace
	case face.Landmarks.EyeDistance() < minEyeDistance || face.Size < o.MinFaceSize:
		return TooFar
	case face.AtEdge:
		return AtEdge
	case math.Abs(face.Landmarks.Yaw()) > maxYaw || face.Doubt > maxDoubt:
		return TurnedAway
	}
	return Flawless
}

// Quality is a face's weight in a mean of embeddings, from 0 to 1. Where the
// landmarks are unsure, the face is turned, blurred or covered, and badly aligned.
func (f *Face) Quality() float64 { return 1 / (1 + f.Doubt/0.01) }

// Advice tells a person how to mend the flaw.
func (f Flaw) Advice() string {
	return [...]string{
		TooDark:    "Too dark: put more light on your face",
		NoFace:     "Step in front of the camera",
		TooFar:     "Come closer",
		AtEdge:     "Move to the middle of the picture",
		TurnedAway: "Look at the camera",
		Flawless:   "",
	}[f]
}
