package lab_test

import (
	"image"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"mien/api"
	"mien/capture"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/lab"
	"mien/internal/lab/spoof"
	"mien/realtime/liveness"
)

// A camera that nobody scores badly at, and so the easiest to fool.
var dullCamera = liveness.Texture{Score: 2, Known: true}

func TestQuietPeopleAreGrantedAndRealAttacksAreNot(t *testing.T) {
	needsPassive(t)
	t.Parallel()
	clips := fixture.Must(lab.LabelledClips([]string{fixture.Data(t, "liveness/nuaa"), fixture.Data(t, "liveness/turns")}, nil))
	// The waved prints hardly ever match, and cost most.
	clips = slices.DeleteFunc(clips, func(clip lab.LabelledClip) bool { return clip.Kind == "print" && !strings.Contains(clip.Path, "_08_") })
	for _, report := range fixture.Must(newLab().Present(clips, true)) {
		if t.Log(report); report.Kind == lab.Live && report.ErrorRate > 10 || report.Kind != lab.Live && report.Granted > 0 {
			t.Error(report.Wrong)
		}
	}
}

func TestATalkingFaceIsGrantedAtACameraThatHasLearntNothing(t *testing.T) {
	needsPassive(t)
	clip, owner := frames(fixture.Sample("first-half.mp4")), enrolled(fixture.Sample("second-half.mp4"))
	fixture.Equal(t, "as recorded", passively(&player{clip: clip}, owner, liveness.Texture{}), api.Match)
	fixture.Equal(t, "with a jump", passively(&player{clip: slices.Concat(clip[90:], clip[:60])}, owner, liveness.Texture{}), api.Match)
}

func TestOnePictureIsNeverAliveHoweverGoodItsTexture(t *testing.T) {
	needsPassive(t)
	clip, owner := frames(fixture.Sample("second-half.mp4")), enrolled(fixture.Sample("first-half.mp4"))
	fixture.Equal(t, "the clip", passively(&player{clip: clip[:12]}, owner, dullCamera), api.Match)
	fixture.Equal(t, "one frame", passively(&player{clip: clip[:1]}, owner, dullCamera), api.NoFace)
	for seed := range uint64(3) {
		fixture.Equal(t, "granted under noise", passively(spoof.Degraded(&player{clip: clip[:1]}, seed), owner, dullCamera) == api.Match, false)
	}
}

func TestNoSimulatedPhotoPasses(t *testing.T) {
	t.Parallel()
	attacks := lab.Attacks{Pictures: []string{fixture.Sample("astronaut.png"), fixture.Sample("portrait.jpg")}, Kinds: spoof.AllKinds(), Count: 8}
	for _, attacks.Liveness = range []api.Liveness{api.Passive, api.Challenge} {
		if attacks.Seed++; newLab().Liveness.Offers(attacks.Liveness) != nil {
			continue
		}
		matched := 0
		for _, tally := range fixture.Must(newLab().Attack(attacks)) {
			fixture.Equal(t, string(tally.Kind), tally.Passed, nil)
			matched += tally.Matched
		}
		if matched < 5 {
			t.Errorf("only %d photos matched, so liveness was hardly tried", matched)
		}
	}
}

// showing lays the owner's photo over a stranger, as far as share says for each
// frame. It lies just where the stranger's face is, or else beside it.
func showing(stranger []image.RGBA, beside bool, share func(frame int) float64) (shown []image.RGBA, owner *enroll.Profile) {
	find := func(frame *capture.Frame) (pose capture.Similarity) {
		frame.Still = true
		fixture.Check(newLab().Vision.WithTracker(func(t capture.Tracker) error { pose = t.Observe(frame).Face.Pose; return nil }))
		return pose
	}
	path := fixture.Sample("portrait.jpg")
	photo := fixture.Must(newLab().Vision.FirstFrame(path))
	onto := find(&capture.Frame{Image: stranger[0]}).After(find(photo).Inverse())
	area := stranger[0].Rect
	if beside {
		onto.Shift, area.Max.X = onto.Shift-complex(float64(area.Dx())/4, 0), area.Dx()*3/8
	}
	paper := image.NewRGBA(stranger[0].Rect)
	draw.BiLinear.Transform(paper, onto.Affine(), &photo.Image, photo.Image.Rect, draw.Src, nil)
	for i, frame := range stranger {
		frame = fixture.Blend(frame, paper.SubImage(area).(*image.RGBA), share(i))
		frame.Pix[0] = uint8(i) // no frame is a repeat
		shown = append(shown, frame)
	}
	return shown, enrolled(path)
}

func TestALiveStrangerWithTheOwnersPhotoIsDenied(t *testing.T) {
	needsPassive(t)
	t.Parallel()
	stranger := frames(fixture.Sample("first-half.mp4"))
	for name, share := range map[string]func(int) float64{
		"before":      func(i int) float64 { return float64(12 - i) },
		"after":       func(i int) float64 { return float64(i - 50) },
		"fading out":  func(i int) float64 { return float64(22-i) / 12 },
		"fading in":   func(i int) float64 { return float64(i-26) / 12 },
		"alternately": func(i int) float64 { return float64((i/15 + 1) % 2) },
		"beside":      func(int) float64 { return 1 },
	} {
		shown, owner := showing(stranger, name == "beside", share)
		if reason := passively(&player{clip: shown}, owner, liveness.Texture{}); reason != api.NotLive && (name != "beside" || reason != api.NoMatch) {
			t.Errorf("with the photo %s: %s", name, reason)
		}
	}
}
