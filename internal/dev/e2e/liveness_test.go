package e2e

import (
	"path/filepath"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// photoOf films a photo of the face in a file.
func photoOf(t testing.TB, file string) string {
	t.Helper()
	video := filepath.Join(t.TempDir(), "photo.y4m")
	run(t, program("mien-lab"), "attack", file, "--kind", "waved", "--out", video).exits(0)
	return video
}

// motionless films the owner so that he never turns. A talking head answers a challenge now and then.
func motionless(t testing.TB) string {
	t.Helper()
	return ffmpeg(t, "motionless.y4m", "-i", quiet, "-vf", "trim=start_frame=105:end_frame=106,tpad=stop=60:stop_mode=clone,setpts=N/30/TB,noise=alls=4:allf=t")
}

func TestAPhotoMatchesButIsNotLive(t *testing.T) {
	t.Parallel()
	photo := photoOf(t, astronaut)
	grey := ffmpeg(t, "grey.y4m", "-i", photo, "-vf", "hue=s=0") // which has no texture to end the attempt early
	d := startDaemon(t, "timeout = '6s'\n"+camera("colour", photo)+camera("grey", grey))
	d.enroll("alice", astronaut)
	d.mien("verify", "alice", "--liveness", "passive").exits(1, "not_live")
	d.mien("verify", "alice", "--liveness", "passive", "--camera", "grey").exits(1, "Say hello", "not_live")
	for _, file := range []string{photo, astronaut} {
		d.mien("verify", "alice", "--from", file).exits(1, "not_live")
		d.mien("verify", "alice", "--from", file, "--skip-liveness").exits(0)
	}
	d.mien("verify", "alice", "--skip-liveness").exits(2, "never at a camera")
	d.curl("verify", "-d", `{"name":"alice","skip_liveness":true}`).exits(0, "HTTP 400")
	d.mien("verify", "alice", "--from", photo, "--liveness", "challenge").exits(2, "cannot answer")
}

func TestACameraChallengesByDefaultAndOneAtATime(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "", "--camera", motionless(t))
	d.enroll("alice", quiet)
	first := d.mien("identify")
	first.awaits(firstTurn)
	d.mien("verify", "alice").exits(3, "busy")
	first.exits(1, "denied: not_live")
}

func TestFailuresLockUntilAnAdministratorLiftsIt(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "timeout = '1500ms'\n"+camera("front", quiet)+camera("yard", dog))
	d.enroll("alice", astronaut)
	var harmless []*process
	for range 6 {
		harmless = append(harmless, d.attempt("verify", "alice", "--camera", "yard"), d.attempt("verify", "alice", "--from", portrait))
	}
	for _, attempt := range harmless {
		attempt.exits(1, "no_")
	}
	fixture.Equal(t, "locks after a dog and dry runs", len(d.status().Locks), 0)
	d.failUntilLocked("alice")
	d.stop()
	d.restart()
	d.decides(api.LockedOut, "verify", "alice")
	d.mien("status").exits(0, "locked", "alice, until")
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
	d.mien("unlock", "alice").exits(0, "unlocked alice")
	d.attempt("verify", "alice").exits(1, "no_")
}

func (d *daemon) failUntilLocked(name string) {
	d.t.Helper()
	d.awaitStatus("claims are locked", func(s api.Status) bool {
		if len(s.Locks) == 0 {
			d.attempt("verify", name).exits(1)
		}
		return len(s.Locks) > 0
	})
}

func TestTheFallbackRefusesPassiveByName(t *testing.T) {
	t.Parallel()
	if !fixture.Fallback() {
		t.Skip("the standard models offer it")
	}
	const refusal = "passive liveness needs the standard models"
	front := camera("front", motionless(t))
	d := startDaemon(t, front)
	d.expectsRefusal = true
	d.mien("enroll", "owner", "--from", quiet, "--liveness", "passive").exits(0)
	d.mien("verify", "owner", "--liveness", "passive").exits(2, refusal)
	d.mien("identify", "--from", talking).exits(2, refusal)

	door := front + "[[door]]\nname = 'front'\nbadge_only = true\nallow = ['owner']\n"
	d.configure(door)
	d.awaits("Reloaded")
	d.mien("verify", "owner", "--door", "front").exits(1, firstTurn, "not_live") // though he is exempt
	d.configure(door + "liveness = 'passive'")
	d.awaitFault(refusal)
	d.mien("verify", "owner", "--door", "front").exits(2, refusal)
	d.saysNot("Opened")
}

func TestAnExemptPersonIsNotChallengedAtDoorsOnly(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking)+"[[door]]\nname = 'front'\nbadge_only = true\nallow = ['owner']")
	challenged := func(args ...string) {
		d.mien(append([]string{"verify", "owner"}, args...)...).exits(1, firstTurn, "not_live")
	}
	d.enroll("owner", quiet)
	d.mien("set", "owner", "--liveness", "passive").exits(0, "no challenge at doors")
	d.mien("list").exits(0, "no challenge at doors")
	d.mien("verify", "owner", "--door", "front").exits(0).saysNot(firstTurn)
	challenged()
	d.mien("set", "owner", "--liveness", "challenge").exits(0).saysNot("no challenge")
	challenged("--door", "front")
}

func TestEnrolmentAtTheCameraRefusesAPhoto(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "", "--camera", photoOf(t, astronaut))
	d.mien("enroll", "alice").exits(1, "showed no life", "--from")
	d.awaitPeople()
}
