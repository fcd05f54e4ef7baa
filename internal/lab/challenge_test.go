package lab_test

import (
	"cmp"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/capture"
	"mien/capture/camera"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/lab"
	"mien/internal/support/parallel"
	"mien/realtime/liveness"
)

// A blind sensor sees no texture, so that the turns alone are tried. It works each mesh out once.
type blind struct {
	capture.LifeSensor
	meshes map[*capture.Face]capture.Mesh
}

func (blind) Texture(*capture.Face) (logOdds float64, known bool) { return 0, false }

func (b blind) Mesh(face *capture.Face) (capture.Mesh, bool) {
	if _, known := b.meshes[face]; !known {
		b.meshes[face], _ = b.LifeSensor.Mesh(face)
	}
	return b.meshes[face], true
}

func blindChecker() liveness.Checker {
	checker := newLab().Liveness
	if checker.Sensor != nil {
		checker.Sensor = blind{checker.Sensor, map[*capture.Face]capture.Mesh{}}
	}
	return checker
}

// passes runs a check to its end, and hurries past any break of the track.
func passes(check liveness.Check, footage []capture.Observation) bool {
	for _, o := range footage {
		if status := check.Observe(o); status == liveness.Alive || status == liveness.Failed {
			return status == liveness.Alive
		}
	}
	return false
}

func TestAReplayFitsOneChallengeAtMost(t *testing.T) {
	t.Parallel()
	claim := liveness.Claim{Identify: func(*capture.Face) liveness.Identity { return liveness.Same }, Prompt: func(api.Prompt) {}}
	clips := fixture.Data(t, "liveness/turns")
	parallel.Map([]string{"live-1", "live-3", "replay-1"}, func(_ int, name string) (passed int) {
		footage, checker := seen(fixture.Must(camera.OpenFile(filepath.Join(clips, name+".mp4")))), blindChecker()
		all := checker.Challenges()
		for _, turns := range all {
			if passes(checker.Challenge(claim, turns), footage) {
				passed++
			}
		}
		if t.Logf("%s passes %d of %d", name, passed, len(all)); passed > 1 || len(all) < 64 {
			t.Fail()
		}
		return passed
	})
}

// The clips hold about every fifth frame, and so are slowed down. One neck follows each from end to end, whatever the tracker says.
func TestARealPrintNeverTurns(t *testing.T) {
	t.Parallel()
	prints := fixture.Must(filepath.Glob(fixture.Data(t, "liveness/nuaa/*/print-*_0[1-4]_*.mp4")))
	fixture.Equal(t, "there are prints", len(prints) > 20, true)
	parallel.Map(prints, func(_ int, path string) (turn liveness.Turn) {
		neck := liveness.Neck{Sensor: newLab().Liveness.Sensor}
		for _, o := range seen(fixture.Must(camera.OpenFile(path))) {
			o.Time = time.Time{}.Add(4 * o.Time.Sub(time.Time{}))
			if turn, _ = neck.Observe(o); turn.Action != "" {
				t.Errorf("%s: %s at %v", path, turn.Action, o.Time.Sub(time.Time{})/4)
				break
			}
		}
		return turn
	})
}

// A masquerade is a recogniser that gives every face one embedding.
type masquerade struct {
	capture.Recogniser
	face capture.Embedding
}

func (m *masquerade) Embed(capture.Crop) capture.Embedding { return m.face }

// There is no video of these people. So real turns lend them their movement, on one unbroken
// track, and their pictures give the embeddings: the owner's until the first prompt, and then the look-alike's.
func TestNoLookAlikePassesAChallengeAfterTheOwnersPhoto(t *testing.T) {
	t.Parallel()
	// The fallback often misses a turn in live-3, and a refusal means nothing where the owner fails too.
	const clip, closest = "liveness/turns/live-1.mp4", 12
	pairs, footage := lookAlikes(fixture.Must(lab.ReadProtocol(fixture.Data(t, "east-asia.tsv")))), frames(fixture.Data(t, clip))
	attempt := func(owner *enroll.Profile, turner capture.Embedding) (reason api.Reason) {
		synctest.Test(t, func(*testing.T) {
			l, actor := *newLab(), fixture.NewActor(fixture.HeadClips[clip], footage)
			recogniser := &masquerade{Recogniser: l.Models.Recogniser, face: owner.Embedding}
			l.Models.Recogniser = recogniser
			reason = fixture.Must(l.Attempt(actor, owner, l.Check(api.Challenge, liveness.Texture{}), func(p api.Prompt) {
				recogniser.face = turner
				actor.Perform(p.Action)
			})).Reason
		})
		return reason
	}
	fixture.Equal(t, "the owner", attempt(pairs[0].owner, pairs[0].owner.Embedding), api.Match)
	for _, pair := range pairs[:closest] {
		// The fallback refuses some of these owners' photos outright.
		if reason := attempt(pair.owner, pair.face); reason != api.NotLive && (reason != api.NoMatch || !fixture.Fallback()) {
			t.Errorf("%s: %s", pair.stranger, reason)
		}
	}
}

type lookAlike struct {
	owner    *enroll.Profile
	stranger string
	face     capture.Embedding
}

// lookAlikes pairs each person with everybody else's pictures, the closest first.
func lookAlikes(p *lab.Protocol) (pairs []lookAlike) {
	owners := parallel.Map(p.Enrolments, func(_ int, clip *lab.Clip) *enroll.Profile { return enrolled(clip.Paths...) })
	faces := parallel.Map(p.Probes, func(_ int, clip *lab.Clip) capture.Embedding {
		return newLab().Models.Recogniser.Embed(seen(fixture.Must(camera.OpenFile(clip.Paths[0])))[0].Face.Crop)
	})
	for i, enrolment := range p.Enrolments {
		for j, probe := range p.Probes {
			if probe.Person != enrolment.Person {
				pairs = append(pairs, lookAlike{owners[i], probe.Paths[0], faces[j]})
			}
		}
	}
	likeness := func(pair lookAlike) float64 { return pair.face.Cosine(pair.owner.Embedding) }
	slices.SortFunc(pairs, func(a, b lookAlike) int { return cmp.Compare(likeness(b), likeness(a)) })
	return pairs
}
