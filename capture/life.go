package capture

import "image"

// A LifeSensor looks closely at a face for signs of life. It is safe for concurrent use.
type LifeSensor interface {
	// Texture returns the log-odds that a face is no print and no screen. A grey picture has none.
	Texture(*Face) (logOdds float64, known bool)
	Mesh(*Face) (mesh Mesh, found bool)
}

// A Mesh is what the fine landmarks say of a face.
type Mesh struct {
	// Heading is how many degrees the head is turned to the picture's right, and i times how many it is tilted down.
	Heading complex128
	// Lids is how far each eye is open, and Lips how far the mouth is, against its width.
	Lids [2]float64
	Lips float64
}

// Surroundings are the face with more and more around it, where the edge of a print or a screen would show.
type Surroundings [2]*image.RGBA
