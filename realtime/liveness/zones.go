package liveness

import (
	"image"
	"strings"
)

// A zone is some cells of the texture.
type zone []int

// zoneMap has a letter for each cell: the Eyes, the Nose, the Mouth, the Flanks
// beside it, the Chin, and # for skin that a living face keeps still. Lower
// case is the picture's right.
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
	"  FFMMMMmmmmff  ",
	"  FFMMMMmmmmff  ",
	"  FFMMMMmmmmff  ",
	"   ..........   ",
	"    .CCCCCC.    ",
	"      CCCC      ",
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
	skin, nose, chin = zoneOf("#"), zoneOf("N"), zoneOf("C")
	flanks           = [2]zone{zoneOf("F"), zoneOf("f")}
	// The warp is fitted to the frame around the mouth, or it would explain speech away.
	frameOfFace, wholeFace = zoneOf("#EeNC."), zoneOf("#EeNC.MmFf")
)

// A feature is a part of the face that moves by itself, on both sides at once.
type feature struct {
	sides [2]zone
	area  image.Rectangle
	// variety is the novelty that a living one reaches, and a pair of photos does not.
	variety float32
}

var (
	mouth = feature{[2]zone{zoneOf("M"), zoneOf("m")}, image.Rect(17, 41, 47, 58), 0.0135}
	eyes  = feature{[2]zone{zoneOf("E"), zoneOf("e")}, image.Rect(12, 12, 52, 21), 0.0045}
	// upperFace is out of the lips' reach.
	upperFace = feature{area: image.Rect(12, 12, 52, 36)}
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
