package e2e

import (
	"testing"

	"mien/api"
	"mien/capture/bundle"
	"mien/internal/dev/fixture"
)

// threshold works out what a verdict's score was held against.
func threshold(v api.Verdict) float64 { return fusedRule().Score(*v.Scores) - v.Scores.Margin }

func fusedRule() bundle.Rule { return bundle.BuiltIn(fixture.Models()).Rules[bundle.Fused] }

// besideTheAstronaut shows the man of the webcam clip to her right, at some width of his picture.
func besideTheAstronaut(t *testing.T, name, width string, args ...string) string {
	graph := "[0]crop=256:256:96:0,pad=720:400:90:70[left];[1]scale=" + width + ":-2[right];[left][right]overlay=480-w/2:190-h/2"
	return ffmpeg(t, name, append([]string{"-loop", "1", "-i", astronaut, "-i", talking, "-filter_complex", graph}, args...)...)
}

func TestASmallFaceInALargeVideoMatches(t *testing.T) {
	t.Parallel()
	if fixture.Fallback() {
		t.Skip("the fallback models need a larger face")
	}
	d := startDaemon(t, "")
	d.enroll("owner", quiet)
	d.decides(api.Match, "verify", "owner", "--from", ffmpeg(t, "1080p.mp4", "-i", talking, "-t", "2", "-vf", "pad=1920:1080:1150:250:gray", "-preset", "ultrafast"))
}

func TestAClaimFindsTheSmallerOfTwoFacesAtHalfTheRate(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("owner", quiet)
	d.enroll("stranger", portrait)
	rate := d.status().FalseAcceptRate
	picture := besideTheAstronaut(t, "two.png", "248", "-frames:v", "1")
	video := besideTheAstronaut(t, "two.mp4", "248", "-t", "1", "-pix_fmt", "yuv420p", "-crf", "14", "-preset", "ultrafast")
	fixture.Near(t, "the threshold for one face", threshold(d.decides(api.Match, "verify", "owner", "--from", talking)), fusedRule().Threshold(rate, true), 1e-6)
	for _, file := range []string{picture, video} {
		fixture.Near(t, "that for two", threshold(d.decides(api.Match, "verify", "owner", "--from", file)), fusedRule().Threshold(rate/2, file == video), 1e-6)
		d.decides(api.NoMatch, "verify", "stranger", "--from", file)
	}
}

func TestEnrolmentRefusesTwoFacesOfLikeSizeAndACoveredOne(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.mien("enroll", "alice", "--from", besideTheAstronaut(t, "alike.png", "340", "-frames:v", "1")).exits(1, "two faces of like size")
	d.enroll("alice", besideTheAstronaut(t, "unlike.png", "150", "-frames:v", "1"))
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
	if fixture.Fallback() {
		return // which may not find a covered face at all
	}
	masked := ffmpeg(t, "masked.png", "-i", astronaut, "-vf", "drawbox=184:116:80:54:0x8fb8d8:fill")
	d.mien("enroll", "bob", "--from", masked).exits(1, "uncover the nose and the mouth")
	fixture.Says(t, d.decides(api.NoFace, "verify", "alice", "--from", masked).Detail, "Uncover your face")
}

func TestDarknessIsJudgedByNoiseAndNotByBrightness(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("alice", astronaut)
	const dim = "format=gbrp,lutrgb=val/20:val/20:val/20"
	d.decides(api.Match, "verify", "alice", "--from", ffmpeg(t, "clean.png", "-i", astronaut, "-vf", dim))
	d.decides(api.Match, "verify", "alice", "--from", ffmpeg(t, "lamp.png", "-i", astronaut, "-vf", "crop=200:200:124:20,pad=1024:576:400:200"))
	d.decides(api.TooDark, "verify", "alice", "--from", ffmpeg(t, "noisy.png", "-i", astronaut, "-vf", dim+",noise=alls=14:all_seed=1"))
}
