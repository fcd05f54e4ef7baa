package liveness

import (
	"image"
	"strings"
)

// A zone is some cells of the detail.
type zone []int

// zoneMap has a letter for each cell: the Eyes, the Nose, the Mouth and the
// flanks beside it, # for skin that a living face keeps still, and . for the rest.
// Lower case is the picture's right.
var zoneMap = [cellsDown]string{
	"                ",
	"    ########    ",
	"   ...####...   ",
	"  .EEE.##.eee.  ",
	"  .EEE.##.eee.  ",
	"  #...####...#  ",
	"  #####NN#####  ",
	"  ####NNNN####  ",
	"  ####NNNN####  ",
	"  ####NNNN####  ",
	"  ##........##  ",
	"  FFMMMMmmmmFF  ",
	"  FFMMMMmmmmFF  ",
	"  FFMMMMmmmmFF  ",
	"   ..........   ",
	"    ........    ",
	"      ....      ",
}

func zoneOf(letters string) (z zone) {
	for row, line := range zoneMap {
		for column, letter := range line {
			if strings.ContainsRune(letters, letter) {
				z = append(z, row*cellsAcross+column)
			}
		}
	}
	return z
}

var (
	skin, nose = zoneOf("#"), zoneOf("N")
	// The warp is fitted to the frame around the mouth, or it would explain speech away.
	frameOfFace, wholeFace = zoneOf("#EeN."), zoneOf("#EeN.MmF")
)

// A feature is a part of the face that moves by itself, on both sides at once.
type feature struct {
	sides [2]zone
	area  image.Rectangle
}

var (
	mouth = feature{[2]zone{zoneOf("M"), zoneOf("m")}, image.Rect(17, 41, 47, 58)}
	eyes  = feature{[2]zone{zoneOf("E"), zoneOf("e")}, image.Rect(12, 12, 52, 21)}
)

// pixels yields the indices of a feature's area.
func (f feature) pixels(yield func(int) bool) {
	for y := f.area.Min.Y; y < f.area.Max.Y; y++ {
		for x := f.area.Min.X; x < f.area.Max.X; x++ {
			if !yield(y*width + x) {
				return
			}
		}
	}
}
