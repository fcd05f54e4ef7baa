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
	Covered
	Flawless
)

const (
	minDetail      = 2
	minBrightness  = 12 // of a frame without a face
	minEyeDistance = 17
	maxYaw         = 60
)

// Flaw judges the light by what can be seen of the face, where there is one.
// A face that is lit by infrared stands in a black picture, and dark skin is no flaw.
func (o Observation) Flaw() Flaw {
	switch face := o.Face; {
	case face == nil && o.Brightness < minBrightness, face != nil && face.Detail < minDetail:
		return TooDark
	case face == nil:
		return NoFace
	case face.EyeDistance() < minEyeDistance || face.Size < o.MinFaceSize:
		return TooFar
	case face.AtEdge:
		return AtEdge
	case math.Abs(face.Yaw) > maxYaw || face.Quality == 0:
		return TurnedAway
	case face.Covered:
		return Covered
	}
	return Flawless
}

// LeastFlaw is that of the face which is nearest to being usable.
func (o Observation) LeastFlaw() Flaw {
	least := o.Flaw()
	for _, o := range o.Each() {
		least = max(least, o.Flaw())
	}
	return least
}

// Advice tells a person how to mend the flaw.
func (f Flaw) Advice() string {
	return [...]string{
		TooDark:    "Too dark: put more light on your face",
		NoFace:     "Step in front of the camera",
		TooFar:     "Come closer",
		AtEdge:     "Move to the middle of the picture",
		TurnedAway: "Look at the camera",
		Covered:    "Uncover your face",
		Flawless:   "",
	}[f]
}
