package e2e

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestSoakDamagedUploads(t *testing.T) {
	t.Parallel()
	d, rng, small := startDaemon(t, ""), fixture.Rand(3), thumbnail(t, astronaut)
	d.enroll("alice", astronaut)
	var wholes [][]byte
	for kind := range strings.FieldsSeq("jpg png webp tiff bmp") {
		wholes = append(wholes, fixture.Read(ffmpeg(t, "a."+kind, "-i", small)))
	}
	wholes = append(wholes, fixture.Read(heif(t, "a.heic")), fixture.Read(heif(t, "a.avif", "--avif", "-p", "speed=9")))
	wholes = append(wholes, fixture.Read(ffmpeg(t, "ycbcr.tif", "-i", small, "-pix_fmt", "yuv420p")))
	for kind := range strings.FieldsSeq("mp4 mkv avi mpg y4m") {
		wholes = append(wholes, fixture.Read(ffmpeg(t, "a."+kind, "-i", talking, "-frames:v", "4")))
	}
	client, path := api.NewClient(d.socket()), filepath.Join(t.TempDir(), "upload")
	for i := range size(2000, 40) {
		fixture.Write(path, damaged(wholes[i%len(wholes)], rng))
		if _, err := client.Verify(t.Context(), api.AttemptRequest{Name: "alice", SkipLiveness: fixture.Fallback()}, path); err != nil && !strings.Contains(err.Error(), `"upload"`) {
			t.Fatalf("upload %d: %v\n%.2000s", i, err, d.String()[max(strings.LastIndex(d.String(), "Verdict"), 0):])
		}
	}
	fixture.Check(os.Truncate(path, api.MaxUploadBytes+1<<20))
	d.attempt("verify", "alice", "--from", path).exits(2, "at most")
	d.curlAttempt("verify", api.AttemptRequest{Name: "alice"}, path).awaitsEnd()
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
}

// damaged is harder on the header than on the rest.
func damaged(whole []byte, rng *rand.Rand) []byte {
	file := slices.Clone(whole)
	for range 1 + rng.IntN(6) {
		file[rng.IntN([]int{64, 700, len(file)}[rng.IntN(3)])] = []byte{0, 0x7f, 0xff, byte(rng.Uint32())}[rng.IntN(4)]
	}
	if rng.IntN(4) == 0 {
		return file[:rng.IntN(len(file))]
	}
	return file
}
