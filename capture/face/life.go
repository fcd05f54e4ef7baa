package face

import (
	"errors"
	"image"
	"slices"

	"gocv.io/x/gocv"
	"gonum.org/v1/gonum/floats"

	"mien/capture"
	"mien/capture/bundle"
	"mien/capture/dnn"
	"mien/internal/support/opencv"
	"mien/solver/vec"
)

// The two MiniFASNets see the face's square enlarged so many times, in so many pixels.
var surroundingZooms = [...]float64{2.7, 4}

const surroundingSide = 80

// A lifeSensor is a capture.LifeSensor.
type lifeSensor struct {
	textures [len(surroundingZooms)]*dnn.Network
	mesh     *dnn.Network
}

func loadLifeSensor(dir string) (*lifeSensor, error) {
	var faults []error
	load := func(file bundle.File, input bundle.Input, outputs ...string) *dnn.Network {
		network, err := loadNetwork(dir, file, input, outputs...)
		faults = append(faults, err)
		return network
	}
	s := &lifeSensor{mesh: load(bundle.FaceMesh, bundle.Input{Width: capture.CropSize, Height: capture.CropSize, Deviation: 255}, "conv2d_21", "conv2d_31")}
	for i, file := range bundle.MiniFASNets {
		s.textures[i] = load(file, bundle.Input{Width: surroundingSide, Height: surroundingSide, BGR: true, Deviation: 1})
	}
	return s, errors.Join(faults...)
}

// Texture is the mean of both networks' log-odds.
func (s *lifeSensor) Texture(face *capture.Face) (logOdds float64, known bool) {
	if isGrey(face.Surroundings[0]) {
		return 0, false
	}
	for i, network := range s.textures {
		const printed, live, replayed = 0, 1, 2
		logits := vec.Convert[float64](network.Run(face.Surroundings[i])[0])
		logOdds += (logits[live] - floats.LogSumExp([]float64{logits[printed], logits[replayed]})) / float64(len(s.textures))
	}
	return logOdds, true
}

// isGrey goes by the face's surroundings too, so that a grey print in a coloured room is judged.
func isGrey(picture *image.RGBA) bool {
	const tint, tinted = 6, 0.02 // levels by which compression may miss grey, and a share of the pixels
	coloured := 0
	for pixel := range slices.Chunk(picture.Pix, 4) {
		if slices.Max(pixel[:3])-slices.Min(pixel[:3]) > tint {
			coloured++
		}
	}
	return float64(coloured) < tinted*float64(len(picture.Pix)/4)
}

// surroundings keeps each square inside the picture, and skips pixels as it shrinks it, as in the networks' training.
func surroundings(picture *image.RGBA, d capture.Detection) (views capture.Surroundings) {
	const eyesAcross = 2.6 // the face's square, in eye distances
	whole, size := opencv.View(picture), picture.Rect.Size()
	defer whole.Close()
	centre := d.Pose.Apply(capture.CropEyes + 15i)
	for i, zoom := range surroundingZooms {
		side := max(min(int(zoom*eyesAcross*d.EyeDistance()), size.X, size.Y), 1)
		corner := image.Pt(min(max(int(real(centre))-side/2, 0), size.X-side), min(max(int(imag(centre))-side/2, 0), size.Y-side))
		views[i] = image.NewRGBA(image.Rect(0, 0, surroundingSide, surroundingSide))
		part, view := whole.Region(image.Rectangle{corner, corner.Add(image.Pt(side, side))}), opencv.View(views[i])
		gocv.Resize(part, &view, views[i].Rect.Size(), 0, 0, gocv.InterpolationLinear)
		_, _ = part.Close(), view.Close()
	}
	return views
}
