package capture

// Rotate overwrites dst with the frame, turned clockwise by a multiple of 90 degrees.
func (f *Frame) Rotate(dst *Frame, degrees int) {
	const pixel = 4
	width, height, row := f.Image.Rect.Dx(), f.Image.Rect.Dy(), f.Image.Stride
	right, bottom := (width-1)*pixel, (height-1)*row
	// Where dst's top left corner is in f, and a step across and down from it.
	corner, across, down := 0, pixel, row
	switch degrees {
	case 90:
		corner, across, down, width, height = bottom, -row, pixel, height, width
	case 180:
		corner, across, down = bottom+right, -pixel, -row
	case 270:
		corner, across, down, width, height = right, row, -pixel, height, width
	}
	dst.Resize(width, height)
	dst.Time, dst.Still = f.Time, f.Still
	for y := range height {
		line, from := dst.Image.Pix[y*dst.Image.Stride:], corner+y*down
		for x := range width {
			*(*[pixel]byte)(line[x*pixel:]) = [pixel]byte(f.Image.Pix[from+x*across:])
		}
	}
}
