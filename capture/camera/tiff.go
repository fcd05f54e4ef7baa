package camera

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"
)

// Go's reader refuses the header of a kind of TIFF that it cannot decode, such as YCbCr, though OpenCV can.
func init() {
	image.RegisterFormat("tiff", "II*\x00", nil, func(r io.Reader) (image.Config, error) { return tiffHeader(r, binary.LittleEndian) })
	image.RegisterFormat("tiff", "MM\x00*", nil, func(r io.Reader) (image.Config, error) { return tiffHeader(r, binary.BigEndian) })
}

// tiffHeader reads the size and depth from the first directory. The file must be an io.ReaderAt too.
func tiffHeader(file io.Reader, order binary.ByteOrder) (header image.Config, err error) {
	const widthTag, heightTag, bitsTag, shortType = 256, 257, 258, 3
	at := func(offset uint32, value any) {
		if err == nil {
			err = binary.Read(io.NewSectionReader(file.(io.ReaderAt), int64(offset), 1<<20), order, value)
		}
	}
	var directory uint32
	var count uint16
	at(4, &directory)
	at(directory, &count)
	fields := make([]struct {
		Tag, Type uint16
		Count     uint32
		Value     [4]byte // or where it is, if it does not fit
	}, count)
	at(directory+2, fields)
	values := map[uint16]int{}
	for _, field := range fields {
		value := order.Uint32(field.Value[:])
		if short := order.Uint16(field.Value[:]); field.Type == shortType {
			if field.Tag == bitsTag && field.Count > 2 {
				at(value, &short)
			}
			value = uint32(short)
		}
		values[field.Tag] = max(values[field.Tag], int(value)) // of a tag that is there twice, the costlier
	}
	header = image.Config{ColorModel: color.RGBAModel, Width: values[widthTag], Height: values[heightTag]}
	if values[bitsTag] > 8 {
		header.ColorModel = color.RGBA64Model
	}
	if err == nil && min(header.Width, header.Height) == 0 {
		err = errors.New("it states no size")
	}
	return header, err
}
