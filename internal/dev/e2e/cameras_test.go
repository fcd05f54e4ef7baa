package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// blackout leaves a grey picture four levels, which is too little detail for any face.
const blackout = "lut=val/80"

// filtered returns the clip that verifies, after FFmpeg's filters.
func filtered(t testing.TB, filters string) string {
	t.Helper()
	return ffmpeg(t, "clip.mp4", "-i", talking, "-vf", filters, "-crf", "14", "-preset", "ultrafast")
}

// seesTheOwner checks for a grant, or on the fallback for a challenge, which only follows a match.
func (d *daemon) seesTheOwner(camera string) {
	d.t.Helper()
	if !fixture.Fallback() {
		d.decides(api.Match, "verify", "owner", "--camera", camera)
		return
	}
	attempt := d.mien("verify", "owner", "--camera", camera)
	attempt.awaits(firstTurn)
	attempt.signal(syscall.SIGTERM)
}

func TestInfraredCamerasAreJudgedOnTheirLitFrames(t *testing.T) {
	const inTheDark = "format=gray,vignette=PI/3,scale=496:-2,pad=640:480:72:56,lut=val*1.3"
	litWhen := func(frames string) string {
		// Without colour only movement shows life, and his one word is too quick for ten lit frames a second.
		return filtered(t, "trim=end_frame=36,setpts=3*PTS,fps=30,"+inTheDark+",lut=val/16:enable='not("+frames+")'")
	}
	d := startDaemon(t, "timeout = '20s'\n"+camera("always", litWhen("1"))+camera("second", litWhen("mod(n,2)"))+
		camera("third", litWhen("eq(mod(n,3),2)"))+camera("never", filtered(t, inTheDark+","+blackout)))
	d.enroll("owner", ffmpeg(t, "grey.mp4", "-i", quiet, "-vf", inTheDark, "-crf", "14", "-preset", "ultrafast"))
	for _, name := range []string{"always", "second", "third"} {
		d.seesTheOwner(name)
	}
	d.decides(api.TooDark, "verify", "owner", "--camera", "never", "--liveness", "challenge")
}

func TestFrozenFaceIsUnavailableWithinTheShortestTimeout(t *testing.T) {
	frozen := ffmpeg(t, "frozen.y4m", "-i", talking, "-vf", "trim=end_frame=3,tpad=stop=90:stop_mode=clone")
	d := startDaemon(t, "timeout = '1s'\n"+camera("front", frozen))
	d.enroll("owner", quiet)
	d.decides(api.NoCamera, "verify", "owner")
}

func TestDoctorSuggestsTheRotationThatThenVerifies(t *testing.T) {
	d := startDaemon(t, "")
	d.enroll("owner", quiet)
	for degrees, mounting := range map[int]string{90: "transpose=cclock", 180: "hflip,vflip", 270: "transpose=clock"} {
		clip := filtered(t, mounting)
		configure := func(rotate int) {
			d.configure("timeout = '20s'\n" + camera("front", clip) + fmt.Sprintln("rotate =", rotate))
			d.awaitStatus("the camera is set", func(s api.Status) bool { return s.Cameras[0].Source == clip && s.Cameras[0].Rotate == rotate })
		}
		configure((degrees + 90) % 360)
		d.mien("doctor").exits(1, "sideways or upside down", fmt.Sprint("rotate = ", degrees))
		configure(degrees)
		d.seesTheOwner("front")
	}
	d.mien("doctor").exits(0, "1 enrolled", "frames a second", "on the face", "the face is upright")
}

func TestDoctorTellsTheCamerasOfDoorsApart(t *testing.T) {
	sideways := filtered(t, "transpose=cclock,scale=-2:1200")
	d := startDaemon(t, camera("left", sideways)+camera("alias", sideways)+camera("right", talking)+camera("idle", quiet)+
		"[[door]]\nname = 'left'\ncamera = 'left'\n[[door]]\nname = 'right'\ncamera = 'right'\n")
	d.awaitStatus("the doors watch", func(s api.Status) bool { return s.Cameras[0].Frames > 0 && s.Cameras[2].Frames > 0 })
	var turned []string
	for _, finding := range decoded[[]api.Finding](d.mien("doctor", "--json").exits(1)) {
		if strings.Contains(finding.Remedy, "rotate = 90") {
			turned = append(turned, finding.Subject)
		}
	}
	fixture.Equal(t, "cameras to turn", turned, []string{"camera left", "camera alias"})
}

// faults runs the doctor, and returns the subjects of its faults, each of which must come with a remedy.
func (d *daemon) faults(args ...string) (subjects []string) {
	d.t.Helper()
	for _, finding := range decoded[[]api.Finding](d.mien(append([]string{"doctor", "--json"}, args...)...).exits(1)) {
		if finding.Grade == api.Fault && finding.Remedy != "" {
			subjects = append(subjects, finding.Subject)
		}
	}
	return slices.Compact(subjects)
}

func TestDoctorFindsFaults(t *testing.T) {
	d := startDaemon(t, camera("gone", filepath.Join(t.TempDir(), "video0"))+camera("dark", filtered(t, "format=gray,"+blackout))+camera("slow", filtered(t, "fps=4")))
	fixture.Check(os.Chmod(d.state("key"), 0o644))
	fixture.Check(os.Chmod(d.state("people"), 0o777))
	fixture.Write(d.record("alice"), "no record")
	fixture.Write(d.state("background.model"), "no model")
	d.configure("method = 'best'")
	d.awaitStatus("the files are faulted", func(s api.Status) bool { return len(s.Faults) == 3 })
	fixture.Equal(t, "faults", d.faults(), []string{"config", "models", "state", "key", "people", "camera gone", "camera dark", "camera slow"})

	d.stop()
	fixture.Equal(t, "faults without the daemon", d.faults("--config", d.configFile()), []string{"daemon", "config"})
	d.configure(fmt.Sprintf("state_dir = %q\n", d.state("")) + camera("gone", d.state("video0")) + camera("door", "rtsp://admin:secret@127.0.0.1/"))
	fixture.Check(os.Chmod(d.configFile(), 0o644))
	fixture.Check(os.Remove(d.state("key")))
	fixture.Equal(t, "faults without the daemon", d.faults("--config", d.configFile()), []string{"daemon", "config", "state", "key", "camera gone"})
}

func TestDoctorOpensNoCameraForOthers(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking))
	nobody := d.asNobody()
	nobody.curl("doctor", "-X", "POST").exits(0, "HTTP 403")
	run(t, "install", append([]string{"-Dt", filepath.Join(d.dir, "share/mien")}, fixture.Must(filepath.Glob(fixture.Models()+"/*"))...)...).exits(0)
	nobody.client(d.share(program("mien"), "bin/mien"), "--socket", d.socket(), "doctor", "--config", d.configFile()).exits(3, "it is running", "models", "sudo mien doctor")
}
