package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// cases returns the hard inputs beside the face data that fit a pattern. Only the standard models are expected to master them.
func cases(t *testing.T, pattern string) []string {
	t.Helper()
	paths := fixture.Must(filepath.Glob(fixture.Data(t, "../cases/"+pattern)))
	if fixture.Fallback() {
		t.Skip("the fallback models refuse more people")
	} else if len(paths) == 0 {
		t.Fatalf("no case is called %s", pattern)
	}
	return paths
}

// otherDay returns the arguments that name a person's first clip of a role in other-day.tsv.
func otherDay(t testing.TB, role, person string) (args []string) {
	var clip string
	for line := range strings.Lines(string(fixture.Read(fixture.Data(t, "other-day.tsv")))) {
		if row := strings.Fields(line); row[0] == role && row[1] == person && (clip == "" || clip == row[2]) {
			clip, args = row[2], append(args, "--from", fixture.Data(t, row[3]))
		}
	}
	return args
}

// in returns the same daemon, for use in a subtest.
func (d *daemon) in(t *testing.T) *daemon {
	sub := *d
	sub.process = &process{t: t}
	return &sub
}

func TestCasesOfAFaceThatIsHardToSeeMatch(t *testing.T) {
	t.Parallel()
	cases(t, "*")
	d, enrolled := startDaemon(t, ""), map[string]bool{}
	for _, kind := range []string{"small-in-1080p", "small-in-4k", "side-light", "fisheye", "hair-over-eye", "thick-glasses"} {
		for _, folder := range cases(t, kind+"/*") {
			person := filepath.Base(folder)
			t.Run(kind+"/"+person, func(t *testing.T) {
				if !enrolled[person] {
					enrolled[person] = true
					d.in(t).mien(append([]string{"enroll", person}, otherDay(t, "enroll", person)...)...).exits(0)
				}
				d.in(t).decides(api.Match, "verify", person, "--from", folder)
			})
		}
	}
}

func TestCasesAtDuskMatchWhateverTheSkin(t *testing.T) {
	t.Parallel()
	pictures, d := cases(t, "dusk/*"), startDaemon(t, "")
	for _, picture := range pictures {
		name := strings.TrimSuffix(filepath.Base(picture), ".jpg")
		_, number, _ := strings.Cut(name, "-")
		t.Run(name, func(t *testing.T) {
			d.in(t).enroll(name, fixture.Data(t, "train/london/"+number+"/"+number+"_03.jpg"))
			d.in(t).decides(api.Match, "verify", name, "--from", picture)
		})
	}
}

func TestCasesOfSqueezedVideoAndOfAPosterBesideThePersonMatch(t *testing.T) {
	t.Parallel()
	clips, d := append(cases(t, "non-square-pixels/*"), cases(t, "beside-a-poster/*")...), startDaemon(t, "")
	d.enroll("s1", fixture.Data(t, "train/grid/s1/swih9a.mp4"))
	d.enroll("fadg0", fixture.Data(t, "eval/vidtimit/fadg0/sa1.mp4"))
	for _, clip := range clips {
		person, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(clip), ".mp4"), "-")
		t.Run(filepath.Base(filepath.Dir(clip))+"/"+filepath.Base(clip), func(t *testing.T) {
			d.in(t).decides(api.Match, "verify", person, "--from", clip)
		})
	}
}

func TestCasesOfAMaskOrOfTwoPeopleAreRefusedWithAdvice(t *testing.T) {
	t.Parallel()
	masked, d := cases(t, "masked/*"), startDaemon(t, "")
	d.enroll("alice", astronaut)
	for _, folder := range masked {
		person := filepath.Base(folder)
		t.Run("masked/"+person, func(t *testing.T) {
			enrolment, probe := cases(t, "masked/"+person+"/enrol-*"), cases(t, "masked/"+person+"/probe-*")
			d.in(t).mien("enroll", person, "--from", enrolment[0], "--from", enrolment[1]).exits(1, "uncover the nose and the mouth")
			fixture.Says(t, d.in(t).decides(api.NoFace, "verify", "alice", "--from", probe[0], "--from", probe[1]).Detail, "Uncover your face")
		})
	}
	for _, picture := range cases(t, "two-people/*") {
		d.mien("enroll", "bob", "--from", picture).exits(1, "two faces of like size")
	}
}

func TestCasesOfEnrolmentAtACameraPassThePosterOver(t *testing.T) {
	t.Parallel()
	clip := cases(t, "door/poster-then-owner.mp4")[0]
	d := startDaemon(t, "", "--camera", clip)
	d.mien("enroll", "s1").exits(0)
	d.decides(api.Match, "verify", "s1", "--from", fixture.Data(t, "train/grid/s1/swih9a.mp4"))
	d.decides(api.NoMatch, "verify", "s1", "--from", ffmpeg(t, "poster.png", "-i", clip, "-frames:v", "1"))
}

func TestCasesOfAMemberBesideAGuestOpenTheDoor(t *testing.T) {
	t.Parallel()
	clip, d := cases(t, "door/member-with-guest.mp4")[0], startDaemon(t, "")
	d.enroll("member", fixture.Data(t, "train/grid/x_brbk7n"))
	d.configure(camera("front", clip) + passiveDoor + "allow = ['member']")
	d.awaits("Opened")
}

func TestCasesOfFiveStrangersLeaveTheDoorToTheOwner(t *testing.T) {
	t.Parallel()
	clip, d := cases(t, "door/five-strangers-then-owner.mp4")[0], startDaemon(t, "")
	d.enroll("s1", fixture.Data(t, "train/grid/s1/swih9a.mp4"))
	d.configure(camera("front", clip) + passiveDoor + "allow = ['s1']")
	d.awaits("Opened event=opened person=s1")
	d.saysNot("Locked", "locked_out")
}
