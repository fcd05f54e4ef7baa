package spoof

import (
	"errors"
	"fmt"
	"image/color"
	"io"

	"mien/capture"
)

// WriteVideo writes the attack as YUV4MPEG2, which mien and FFmpeg read.
func (a *Attack) WriteVideo(w io.Writer) error {
	const pixels = Width * Height
	_, err := fmt.Fprintf(w, "YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C444 XCOLORRANGE=FULL\n", Width, Height, a.Rate)
	var frame capture.Frame
	planes := make([]byte, 3*pixels)
	for err == nil {
		if err = a.Read(&frame); err == nil {
			for i := range pixels {
				rgb := frame.Image.Pix[4*i:]
				planes[i], planes[pixels+i], planes[2*pixels+i] = color.RGBToYCbCr(rgb[0], rgb[1], rgb[2])
			}
			_, err = fmt.Fprintf(w, "FRAME\n%s", planes)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
