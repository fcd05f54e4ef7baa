package face_test

import (
	"testing"

	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/internal/dev/fixture"
)

func track(sample string) (frames, withFace int) {
	vision := capture.NewVision(fixture.Must(face.Load(fixture.Models(), nil)).NewTracker, camera.OpenFile)
	fixture.Check(vision.WatchFile(fixture.Sample(sample), func(o capture.Observation) bool {
		if frames++; o.Face != nil {
			withFace++
		}
		return true
	}))
	return frames, withFace
}

func TestTrackerHoldsTheFaceInTheWebcamClip(t *testing.T) {
	if frames, held := track("hello.mp4"); frames < 240 || 100*held < 95*frames {
		t.Errorf("the face was held in %d of %d frames", held, frames)
	}
}

func TestTrackerFindsNoFaceInTheDogClip(t *testing.T) {
	if frames, found := track("dog.mp4"); frames == 0 || found > 0 {
		t.Errorf("a face was found in %d of %d frames", found, frames)
	}
}
