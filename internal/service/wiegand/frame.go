// Package wiegand turns badge numbers into the frames of 26 and 34 bits that access panels take, and carries them over two lines.
package wiegand

import (
	"cmp"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// cardBits is the size of the card's number. The facility's code has the bits that are left.
const cardBits = 16

// A Frame is a facility's code and a card's number, between an even parity bit for their first half and an odd one for their second.
type Frame struct {
	Length int
	// Bits has the first to be sent in its highest place.
	Bits uint64
}

// Encode takes a badge as FACILITY:CARD, or as one number that holds both. A number that is only a card's gets the given facility.
func Encode(badge string, length, facility int) (Frame, error) {
	code, card, twoParts := strings.Cut(badge, ":")
	if !twoParts {
		code, card = strconv.Itoa(facility), badge
	}
	size := length - 2
	high, highErr := strconv.ParseUint(code, 10, size-cardBits)
	number, err := strconv.ParseUint(card, 10, size)
	isCard := number>>cardBits == 0
	if cmp.Or(err, highErr) != nil || twoParts && !isCard {
		return Frame{}, fmt.Errorf("is no number that fits into %d bits", length) // without the number, since a log may show it
	} else if isCard {
		number |= high << cardBits
	}
	return frameOf(number, length), nil
}

func frameOf(number uint64, length int) Frame {
	half := length/2 - 1
	even, odd := bits.OnesCount64(number>>half)%2, 1-bits.OnesCount64(number&(1<<half-1))%2
	return Frame{length, uint64(even)<<(length-1) | number<<1 | uint64(odd)}
}

// Valid reports whether the length is a known one, and the parity is right.
func (f Frame) Valid() bool {
	return (f.Length == 26 || f.Length == 34) && f == frameOf(f.Bits>>1&(1<<(f.Length-2)-1), f.Length)
}

// Bit returns the one that is sent at a place, from 0.
func (f Frame) Bit(place int) int { return int(f.Bits >> (f.Length - 1 - place) & 1) }

// Packed returns the bits from the top of the first byte on, as OSDP carries them.
func (f Frame) Packed() []byte {
	packed := make([]byte, (f.Length+7)/8)
	for place := range f.Length {
		packed[place/8] |= byte(f.Bit(place) << (7 - place%8))
	}
	return packed
}
