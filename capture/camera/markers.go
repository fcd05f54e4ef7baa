package camera

import (
	"bufio"
	"errors"
	"io"
)

// JPEG's markers, from table B.1 of ITU-T T.81.
const (
	baselineFrame    = 0xc0
	extendedFrame    = 0xc1
	progressiveFrame = 0xc2
	firstRestart     = 0xd0
	startOfImage     = 0xd8
	endOfImage       = 0xd9
	startOfScan      = 0xda
)

var errCutShort = errors.New("it is cut short")

// coefficientBytes returns what libjpeg holds for each pixel of a JPEG, however much it reduces it:
// every coefficient if the picture comes in several scans, and else nothing.
// It walks the markers to the picture's end, since OpenCV would paint a missing part grey. Phones append things after that.
func coefficientBytes(file *bufio.Reader) (float64, error) {
	var (
		sampling  []byte // of each component: across in the high four bits, down in the low
		multiScan bool
	)
	for buffer := make([]byte, 1<<16); ; {
		marker, segment, err := nextSegment(file, buffer)
		if err != nil {
			return 0, errCutShort
		}
		switch marker {
		case baselineFrame, extendedFrame, progressiveFrame:
			const firstSampling, componentSize = 7, 3
			for i := firstSampling; i < len(segment) && len(sampling) < 4; i += componentSize {
				sampling = append(sampling, segment[i])
			}
			multiScan = multiScan || marker == progressiveFrame
		case startOfScan:
			multiScan = multiScan || len(segment) > 0 && int(segment[0]) < len(sampling)
		case endOfImage:
			if !multiScan {
				return 0, nil
			}
			return 2 * samplesPerPixel(sampling), nil
		}
	}
}

func samplesPerPixel(sampling []byte) float64 {
	blocks, across, down := 0, 1, 1
	for _, s := range sampling {
		h, v := int(s>>4), int(s&0xf)
		blocks, across, down = blocks+h*v, max(across, h), max(down, v)
	}
	return float64(blocks) / float64(across*down)
}

// nextSegment passes over coded data, and reads the next marker's segment into buffer.
func nextSegment(file *bufio.Reader, buffer []byte) (marker byte, segment []byte, err error) {
	for marker == 0 || marker >= firstRestart && marker <= startOfImage { // these have no segment
		if _, err = file.ReadSlice(0xff); errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		for marker = 0xff; marker == 0xff && err == nil; {
			marker, err = file.ReadByte()
		}
		if err != nil || marker == endOfImage {
			return marker, nil, err
		}
	}
	if _, err = io.ReadFull(file, buffer[:2]); err != nil {
		return 0, nil, err
	}
	segment = buffer[:max(int(buffer[0])<<8+int(buffer[1])-2, 0)]
	_, err = io.ReadFull(file, segment)
	return marker, segment, err
}
