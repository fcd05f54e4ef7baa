package v4l2

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Format is a pixel format's four-character code.
type Format uint32

func (f Format) String() string {
	const bigEndian = 1 << 31
	name := strings.TrimSpace(string(binary.LittleEndian.AppendUint32(nil, uint32(f&^bigEndian))))
	if f&bigEndian != 0 {
		name += "-BE"
	}
	return name
}

// The formats that OpenCV converts, the best first: exact and cheap, compressed, raw Bayer, and grey.
var (
	colourFormats = strings.Fields("YUYV UYVY BGR3 RGB3 XR24 AR24 YU12 YV12 NV12 NV21 MJPG JPEG 411P BA81 GBRG S910")
	greyFormats   = strings.Fields("GREY Y16 Y12 Y10")
	formats       = slices.Concat(colourFormats, greyFormats)
)

// IsGrey reports whether the format has no colour, as with an infrared camera.
func (f Format) IsGrey() bool { return slices.Contains(greyFormats, f.String()) }

// More pixels or frames than these cost time and add little.
const idealWidth, idealHeight, idealRate = 640, 480, 30

// A Mode is one way in which a camera can deliver frames.
type Mode struct {
	Format        Format
	Width, Height int
	// Rate is the most frames a second, or 0 if the driver does not say.
	Rate float64
}

func (m Mode) String() string {
	if m.Rate == 0 {
		return fmt.Sprintf("%s %dx%d", m.Format, m.Width, m.Height)
	}
	return fmt.Sprintf("%s %dx%d at %.3g fps", m.Format, m.Width, m.Height, m.Rate)
}

// shortfall is the distance from the ideal, in doublings. Too little weighs more than too much.
func (m Mode) shortfall() float64 {
	size := math.Log2(float64(m.Width*m.Height) / (idealWidth * idealHeight))
	shortfall := max(size, -2*size) + 3*max(0, math.Log2(idealRate/cmp.Or(m.Rate, idealRate)))
	if m.Format.IsGrey() {
		shortfall += 2
	}
	return shortfall + float64(slices.Index(formats, m.Format.String()))/100
}

// Modes are what a camera offers, with those of one format together.
type Modes []Mode

// Best returns the readable mode that is nearest the ideal.
func (modes Modes) Best() (Mode, error) {
	readable := slices.DeleteFunc(slices.Clone(modes), func(m Mode) bool { return !slices.Contains(formats, m.Format.String()) })
	if len(readable) == 0 {
		return Mode{}, fmt.Errorf("%w: it offers %s", ErrNoFormat, modes)
	}
	return slices.MinFunc(readable, func(a, b Mode) int { return cmp.Compare(a.shortfall(), b.shortfall()) }), nil
}

// String gives each format's largest mode.
func (modes Modes) String() string {
	var largest Modes
	for _, m := range modes {
		if last := len(largest) - 1; last < 0 || largest[last].Format != m.Format {
			largest = append(largest, m)
		} else if m.Width*m.Height > largest[last].Width*largest[last].Height {
			largest[last] = m
		}
	}
	names := make([]string, len(largest))
	for i, m := range largest {
		names[i] = m.String()
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}
