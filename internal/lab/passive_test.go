package lab_test

import (
	"image"
	"image/color"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/draw"

	"mien/api"
	"mien/capture"
	"mien/capture/camera"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/lab"
	"mien/internal/lab/spoof"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
	"mien/realtime/liveness"
)

// A counter notes how much of a source was read.
type counter struct {
	capture.Source
	read time.Duration
}

func (c *counter) Read(frame *capture.Frame) error {
	err := c.Source.Read(frame)
	c.read = frame.Time.Sub(time.Time{})
	return err
}

// grantedAfter returns the footage that a passive grant takes, or an hour.
func grantedAfter(source capture.Source, owner *enroll.Profile) time.Duration {
	c := &counter{Source: source}
	defer c.Close()
	if fixture.Must(newLab().Attempt(c, owner, liveness.New(api.Passive), func(api.Prompt) {})).Reason != api.Match {
		return time.Hour
	}
	return c.read
}

// Each person is enrolled from their first clip, which for eight GRID speakers is their only one.
func TestTalkingIsGrantedWithinTwoSeconds(t *testing.T) {
	var all []time.Duration
	for _, pattern := range []string{"train/grid/*/*.mp4", "eval/vidtimit/*/[so]*.mp4"} {
		clips := fixture.Must(filepath.Glob(fixture.Data(t, pattern)))
		firsts := slices.CompactFunc(slices.Clone(clips), func(a, b string) bool { return filepath.Dir(a) == filepath.Dir(b) })
		owners := parallel.Map(firsts, func(_ int, first string) *enroll.Profile { return enrolled(first) })
		times := parallel.Map(clips, func(_ int, clip string) time.Duration {
			owner := slices.IndexFunc(firsts, func(first string) bool { return filepath.Dir(first) == filepath.Dir(clip) })
			took := grantedAfter(fixture.Must(camera.OpenFile(clip)), owners[owner])
			if took > 2*time.Second {
				t.Logf("%s: %v", clip, took)
			}
			return took
		})
		all = append(all, times...)
	}
	slices.Sort(all)
	inTime, _ := slices.BinarySearch(all, 2*time.Second+1)
	if t.Logf("%d of %d in time, median %v", inTime, len(all), all[len(all)/2]); 100*inTime < 97*len(all) {
		t.Fail()
	}
}

// The head clips are silent. Each stretch starts at rest between two turns.
func TestAQuietPersonIsGrantedOnceSheMoves(t *testing.T) {
	owner := enrolled(fixture.Data(t, "eval/vidtimit/fadg0/sa1.mp4"))
	var times []time.Duration
	for path, cuts := range fixture.HeadTurns {
		clip := frames(fixture.Data(t, path))
		for _, cut := range cuts {
			times = append(times, grantedAfter(&player{refill: clip[max(cut.Rest-12, 0):]}, owner))
		}
	}
	slices.Sort(times)
	if t.Log(times); times[len(times)/2] > 2*time.Second {
		t.Fail()
	}
}

// From the end of the clip to its start, his head jumps, and the landmarks slip to his cheeks.
func TestATrackRecoversFromASlip(t *testing.T) {
	clip, owner := frames(fixture.Sample("first-half.mp4")), enrolled(fixture.Sample("second-half.mp4"))
	fixture.Equal(t, "granted", grantedAfter(&player{refill: slices.Concat(clip[90:], clip[:60])}, owner) < time.Hour, true)
}

func TestNoPhotoPasses(t *testing.T) {
	attacks := lab.Attacks{Pictures: []string{fixture.Sample("astronaut.png"), fixture.Sample("portrait.jpg")}, Count: 8}
	for kind := range strings.SplitSeq(spoof.Kinds, ",") {
		attacks.Kinds = append(attacks.Kinds, spoof.Kind(kind))
	}
	for _, attacks.Liveness = range []api.Liveness{api.Passive, api.Challenge} {
		attacks.Seed++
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

// Each of these comes closer to life than one attack in a thousand does.
func TestTheMostLifelikePhotosFail(t *testing.T) {
	for name, c := range map[string]struct {
		sources string
		kind    spoof.Kind
		seed    uint64
		numbers []int
	}{
		"a scrap that moves like a lip": {"eval/lfw eval/faces96", spoof.Covered, 31337, []int{398, 790}},
		"smeared lips":                  {"eval/lfw eval/georgiatech eval/faces96", spoof.Waved, 6007, []int{793}},
		"stripes across the lips":       {"eval/lfw eval/georgiatech eval/faces96", spoof.Flicker, 6007, []int{413}},
		"a tilt that loses the chin":    {"eval/lfw/Kate_Winslet/Kate_Winslet_0002.jpg", spoof.Tilted, 8111, []int{626}},
		"a fade into a smile":           {"train/london", spoof.Swapped, 90, []int{154, 252, 272, 286}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			attacks := lab.Attacks{Kinds: []spoof.Kind{c.kind}, Seed: c.seed}
			for source := range strings.FieldsSeq(c.sources) {
				attacks.Pictures = append(attacks.Pictures, fixture.Must(files.Media(fixture.Data(t, source)))...)
			}
			for _, number := range c.numbers {
				attack, victim, err := newLab().Stage(attacks, number)
				fixture.Check(err)
				fixture.Equal(t, "the reason", fixture.Must(newLab().Attempt(attack, victim, liveness.New(api.Passive), func(api.Prompt) {})).Reason, api.NotLive)
			}
		})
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
		frame.Pix = slices.Clone(frame.Pix)
		draw.DrawMask(&frame, area, paper, image.Point{}, image.NewUniform(color.Alpha{A: uint8(255 * min(max(share(i), 0), 1))}), image.Point{}, draw.Over)
		frame.Pix[0] = uint8(i) // no frame is a repeat
		shown = append(shown, frame)
	}
	return shown, enrolled(path)
}

func TestALiveStrangerWithTheOwnersPhotoIsDenied(t *testing.T) {
	stranger := frames(fixture.Sample("first-half.mp4"))
	fixture.Equal(t, "he is alive", grantedAfter(&player{refill: stranger}, enrolled(fixture.Sample("first-half.mp4"))) < time.Hour, true)
	for name, share := range map[string]func(int) float64{
		"before":      func(i int) float64 { return float64(12 - i) },
		"after":       func(i int) float64 { return float64(i - 50) },
		"fading out":  func(i int) float64 { return float64(22-i) / 12 },
		"fading in":   func(i int) float64 { return float64(i-26) / 12 },
		"alternately": func(i int) float64 { return float64((i/15 + 1) % 2) },
		"beside":      func(int) float64 { return 1 },
	} {
		shown, owner := showing(stranger, name == "beside", share)
		outcome := fixture.Must(newLab().Attempt(&player{refill: shown}, owner, liveness.New(api.Passive), func(api.Prompt) {}))
		if outcome.Reason != api.NotLive && (name != "beside" || outcome.Reason != api.NoMatch) {
			t.Errorf("with the photo %s: %s", name, outcome.Reason)
		}
	}
}
