package e2e

import (
	"path/filepath"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
	"mien/internal/support/files"
)

func TestOrdinaryFilesJustWork(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	const name = "José.O'Neil@example.org"
	d.enroll(name, astronaut)
	folder := t.TempDir()
	var pictures []string
	for _, kind := range [][2]string{{"1.PNG", "gray"}, {"2.JPG", "yuvj420p"}, {"3.png", "gray16be"}, {"4.png", "pal8"}, {"9.tif", "rgb48le"}, {"10.png", "rgba64be"}, {"11.webp", "yuva420p"}} {
		// Where there is an alpha channel, the corners are transparent.
		made := ffmpeg(t, kind[0], "-i", astronaut, "-vf", "format=gbrap,geq=r='r(X,Y)':g='g(X,Y)':b='b(X,Y)':a='255*lt(hypot(X-230,Y-130),220)'", "-pix_fmt", kind[1])
		pictures = append(pictures, fixture.Write(filepath.Join(folder, kind[0]), fixture.Read(made)))
		d.decides(api.Match, "verify", name, "--from", made)
	}
	for _, stray := range []string{"Thumbs.db", "._2.JPG", "notes.txt", ".thumbnails/1.jpg"} {
		fixture.Write(filepath.Join(folder, stray), "not a picture")
	}
	fixture.Equal(t, "order", fixture.Must(files.Media(folder)), pictures)
	d.mien("enroll", name, "--from", folder).exits(0, "faces kept: 8")
	d.mien("remove", name).exits(0)
}
