package camera

/*
#cgo pkg-config: libheif
#include <libheif/heif.h>
#include <stdlib.h>
*/
import "C"

import (
	"errors"
	"image"
	"io"
	"os"
	"regexp"
	"time"
	"unsafe"

	"mien/capture"
)

// heifPixelBytes is for the decoded planes, libheif's RGBA, and the frame.
const heifPixelBytes = 3 + 4 + 4

// heifStart matches the brands of HEIC and AVIF pictures. The same box starts an MP4.
var heifStart = regexp.MustCompile(`^\x00(?s:.{1,3})ftyp(hei[cxms]|mif1|avif)`)

// A heif is a HEIC or AVIF picture, as phones and browsers save them.
type heif struct {
	file   *C.struct_heif_context
	handle *C.struct_heif_image_handle
	size   image.Point
	read   bool
}

func isHEIF(file *os.File) bool {
	start := make([]byte, 12)
	_, _ = file.ReadAt(start, 0) // a shorter file is none
	return heifStart.Match(start)
}

func heifError(result C.struct_heif_error) error {
	if result.code == C.heif_error_Ok {
		return nil
	}
	return damaged(errors.New(C.GoString(result.message)))
}

func openHEIF(path string) (capture.Source, error) {
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	h := &heif{file: C.heif_context_alloc()}
	err := heifError(C.heif_context_read_from_file(h.file, name, nil))
	if err == nil {
		err = heifError(C.heif_context_get_primary_image_handle(h.file, &h.handle)) //nolint:gocritic // it sees cgo's own code
	}
	if err == nil {
		h.size = image.Pt(int(C.heif_image_handle_get_width(h.handle)), int(C.heif_image_handle_get_height(h.handle)))
		err = checkMemory(h.size, heifPixelBytes)
	}
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

func (h *heif) Memory() int64 { return int64(h.size.X) * int64(h.size.Y) * heifPixelBytes }

// Read turns the picture upright, as its file says.
func (h *heif) Read(frame *capture.Frame) error {
	if h.read {
		return io.EOF
	}
	h.read = true
	var decoded *C.struct_heif_image
	if err := heifError(C.heif_decode_image(h.handle, &decoded, C.heif_colorspace_RGB, C.heif_chroma_interleaved_RGBA, nil)); err != nil { //nolint:gocritic // it sees cgo's own code
		return err
	}
	defer C.heif_image_release(decoded)
	var stride C.int
	pixels := C.heif_image_get_plane_readonly(decoded, C.heif_channel_interleaved, &stride)
	size := image.Pt(int(C.heif_image_get_width(decoded, C.heif_channel_interleaved)), int(C.heif_image_get_height(decoded, C.heif_channel_interleaved)))
	if pixels == nil || size.X < 1 || size.Y < 1 || size.X*size.Y > h.size.X*h.size.Y {
		return damaged(errors.New("it is not of the size that it states"))
	}
	frame.Resize(size.X, size.Y)
	frame.Time, frame.Still = time.Time{}, true
	plane := unsafe.Slice((*byte)(pixels), int(stride)*size.Y)
	for y := range size.Y {
		copy(frame.Image.Pix[y*frame.Image.Stride:][:4*size.X], plane[y*int(stride):])
	}
	return nil
}

func (h *heif) Close() error {
	if h.handle != nil {
		C.heif_image_handle_release(h.handle)
	}
	C.heif_context_free(h.file)
	return nil
}
