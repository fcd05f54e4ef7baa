package violajones

import (
	"testing"

	"mien/capture"
	"mien/capture/dlib"
	"mien/internal/dev/fixture"
)

func TestYawFollowsTheNoseAndNotTheTilt(t *testing.T) {
	yaw := func(l capture.Landmarks) float64 {
		return estimate{Landmarks: l}.detection().Yaw / degreesPerEyeDistance
	}
	fixture.Near(t, "yaw of a tilted head", yaw(dlib.InCrop.Moved(capture.About(300+40i, 1.7, 0.4))), 0, 0.01)
	turned := dlib.InCrop
	turned[4] += complex(0.2*eyeDistance(turned), 0)
	fixture.Near(t, "yaw", yaw(turned), 0.2, 0.01)
}
