package e2e

import (
	"path/filepath"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
	"mien/internal/support/files"
)

func TestOneSentenceEnrolsForOtherDaysAndAdmitsNoOtherSpeaker(t *testing.T) {
	t.Parallel()
	sentences := fixture.Must(filepath.Glob(fixture.Data(t, "eval/vidtimit/fadg0/s*.mp4")))
	speakers := fixture.Must(filepath.Glob(fixture.Data(t, "train/grid/*")))
	if len(sentences) != 10 || len(speakers) != 10 {
		t.Fatalf("found %d sentences and %d speakers, not ten of each", len(sentences), len(speakers))
	}
	d := startDaemon(t, "")
	d.enroll("fadg0", sentences[0])
	for _, sentence := range sentences[1:] {
		d.decides(api.Match, "verify", "fadg0", "--from", sentence)
	}
	for _, speaker := range speakers {
		d.decides(api.NoMatch, "verify", "fadg0", "--from", fixture.Must(files.Media(speaker))[0])
	}
}
