package liveness

import "strings"

// A zone is some cells of the texture.
type zone []int

// zoneMap draws the zones, a letter for each cell: the eyes E and e, the mouth M
// and m, the chin C, the nose N, and skin that stays as it is, #.
var zoneMap = [cellsDown]string{
	"                ",
	"    ########    ",
	"   ##########   ",
	"  #EEE####eee#  ",
	"  #EEE####eee#  ",
	"  ############  ",
	"  #####NN#####  ",
	"  ####NNNN####  ",
	"  ####NNNN####  ",
	"  ####NNNN####  ",
	"  ##........##  ",
	"   #MMMMmmmm#   ",
	"   #MMMMmmmm#   ",
	"   #MMMMmmmm#   ",
	"    ........    ",
	"     CCCCCC     ",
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

var faceCells = zoneOf("#EeNMmC.")
