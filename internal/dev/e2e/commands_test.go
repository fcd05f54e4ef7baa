package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestEveryCommand(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking))
	d.mien("list").exits(0, "Nobody is enrolled")
	d.mien("list", "--json").exits(0, "[]")
	d.enroll("owner", quiet)
	person := decoded[api.Person](d.mien("--json", "enroll", "Zoe\u0308", "--from", astronaut).exits(0))
	fixture.Equal(t, "name, faces, revision", []any{person.Name, person.Faces, person.Revision}, []any{"Zoë", 1, 1})
	d.mien("list").exits(0, "NAME", "owner", "Zoë")
	d.awaitPeople("Zoë", "owner")

	d.attempt("verify", "owner").exits(0, "granted owner: match")
	d.attempt("identify").exits(0, "granted owner: match")
	d.attempt("verify", "Zoë", "--from", portrait).exits(1, "denied Zoë: no_match")
	if verdict := d.decides(api.Match, "verify", "owner"); verdict.Frames < 2 || verdict.Scores == nil {
		t.Errorf("an administrator got %+v", verdict)
	}
	fixture.Equal(t, "identified", d.decides(api.Match, "identify", "--from", talking).Person, "owner")
	fixture.Equal(t, "stranger", d.decides(api.NoMatch, "identify", "--from", portrait).Person, "")
	d.decides(api.NoMatch, "verify", "Zoë", "--from", talking)
	d.decides(api.NotEnrolled, "verify", "bob")

	d.mien("status").exits(0, "fused", "built in", "front")
	d.awaitStatus("the camera is closed", func(s api.Status) bool { return s.People == 2 && !s.Cameras[0].Open })
	d.mien("remove", "owner").exits(0, "removed owner")
	d.mien("remove", "Zoë", "--json").exits(0, `"name":"Zoë"`)
	d.mien("remove", "owner").exits(1, "owner is not enrolled")
	fixture.Equal(t, "HTTP status", decoded[api.Error](d.mien("remove", "owner", "--json").exits(1)).Status, 404)
	d.decides(api.NoMatch, "identify", "--from", astronaut)
}

func TestWatchFollowsEventsUntilTheDaemonStops(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	text, lines := d.mien("watch"), d.mien("watch", "--json")
	text.awaits("watching")
	lines.awaits("watching")
	d.enroll("alice", astronaut)
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
	d.mien("remove", "alice").exits(0)
	text.awaits("removed alice")
	lines.awaits("removed")
	d.stop()

	text.exits(3, "enrolled alice", "granted alice", "a dry run")
	var kinds []api.EventKind
	for line := range strings.Lines(lines.exits(3).stdout.String()) {
		var event api.Event
		fixture.Check(json.Unmarshal([]byte(line), &event))
		kinds = append(kinds, event.Kind)
	}
	const theError = ""
	fixture.Equal(t, "events", kinds, []api.EventKind{api.Watching, api.Enrolled, api.Decided, api.Removed, theError})

	d.decides(api.NoDaemon, "verify", "alice")
	d.mien("list").exits(3, "Is miend running?")
}

func TestEnrolmentAtTheCameraGuides(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "", "--camera", quiet)
	enrolment := d.mien("enroll", "owner", "--json").exits(0)
	fixture.Says(t, &enrolment.stderr, "Look at the camera", "left", "right")
	first := decoded[api.Person](enrolment)
	d.decides(api.Match, "verify", "owner", "--from", talking)

	again := decoded[api.Person](d.mien("enroll", "owner", "--json", "--from", talking).exits(0))
	if again.ID != first.ID || again.Faces <= first.Faces {
		t.Errorf("enrolling again turned %+v into %+v", first, again)
	}
}

func TestRefusalsGiveAdvice(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("gone", filepath.Join(t.TempDir(), "video0")))            // or it would pick this machine's own
	dark := ffmpeg(t, "dark.png", "-i", astronaut, "-vf", "lutrgb=val/80:val/80:val/80") // which leaves four levels
	d.mien("enroll", "alice", "--from", ffmpeg(t, "dog.jpg", "-i", dog, "-frames:v", "1")).exits(1, "no face was found")
	d.mien("enroll", "alice", "--from", dark).exits(1, "more light")
	d.mien("enroll", "alice", "--from", astronaut, "--from", portrait).exits(1, "different people")
	d.mien("enroll", "alice").exits(3, "camera gone")
	d.awaitPeople()

	d.enroll("alice", astronaut)
	d.mien("enroll", "alice", "--from", portrait).exits(1, "not the face that is enrolled as alice")
	d.mien("enroll", "twin", "--from", astronaut).exits(1, "already enrolled as alice", "--force")
	d.mien("enroll", "twin", "--from", astronaut, "--force").exits(0)
	d.decides(api.NoMatch, "identify", "--from", astronaut) // neither leads the other
	d.decides(api.TooDark, "verify", "alice", "--from", dark)
}

func TestWrongUsageAndBadFiles(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("alice", astronaut)
	for _, command := range []string{"enroll", "verify", "identify", "list", "remove", "status", "doctor", "watch"} {
		d.mien(command, "--help").exits(0, "Usage: mien "+command)
		d.mien(command, "--nonsense").exits(2, "--help")
	}
	d.mien().exits(2, "--help")
	d.mien("remove", "..").exits(2, "name")
	d.mien("enroll", "../bob", "--from", portrait).exits(2, "slash")
	d.mien("verify", "alice", "--camera", "back").exits(2, `no camera called "back"`)
	if os.Geteuid() == 0 {
		d.mien("enroll", "--from", portrait).exits(2, "say whom")
	}

	dir := t.TempDir()
	for path, complaint := range map[string]string{
		t.TempDir():                   "no pictures or videos",
		filepath.Join(dir, "missing"): "no such file",
		fixture.Write(filepath.Join(dir, "empty.jpg"), ""):                                      "is empty",
		fixture.Write(filepath.Join(dir, "notes.mp4"), "some text"):                             "not a picture or video",
		fixture.Write(filepath.Join(dir, "cut.jpg"), fixture.Read(portrait)[:20000]):            "cut short",
		fixture.Write(filepath.Join(dir, "cut.png"), fixture.Read(astronaut)[:5000]):            "damaged picture",
		fixture.Write(filepath.Join(dir, "list.mp4"), "ffconcat version 1.0\nfile notes.mp4\n"): "not a picture or video",
	} {
		d.mien("enroll", "bob", "--from", path).exits(2, filepath.Base(path), complaint)
		d.attempt("verify", "alice", "--from", path).exits(2, complaint)
	}
}

func TestCamerasThatShowNobody(t *testing.T) {
	t.Parallel()
	covered := ffmpeg(t, "covered.mp4", "-f", "lavfi", "-i", "color=black:320x240:d=1")
	small := ffmpeg(t, "dog.mp4", "-i", dog, "-an", "-vf", "scale=320:-2", "-preset", "ultrafast")
	d := startDaemon(t, "timeout = '2s'\n"+camera("gone", filepath.Join(t.TempDir(), "video0"))+camera("covered", covered)+camera("dog", small))
	d.enroll("alice", astronaut)
	fixture.Says(t, d.decides(api.NoCamera, "verify", "alice", "--liveness", "challenge").Detail, "gone", "no such file")
	fixture.Says(t, d.status().Cameras[0].Fault, "no such file")
	d.decides(api.TooDark, "verify", "alice", "--camera", "covered", "--liveness", "challenge")
	d.mien("identify", "--camera", "dog").exits(1, "no_face", "Step in front of the camera")
}

func TestRestarts(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("alice", astronaut)
	d.launch(t).exits(1, "another miend")

	d.signal(syscall.SIGKILL) // which leaves the socket behind
	d.restart()
	d.decides(api.Match, "verify", "alice", "--from", astronaut)

	d.stop()
	d.flags = []string{"--socket", d.socket() + strings.Repeat("x", 100)}
	d.launch(t).exits(1, "the limit is 107")
	d.flags = nil
	fixture.Check(os.Remove(d.state("key")))
	d.launch(t).exits(1, "put it back")
	d.configure("\nmethod = 'best'")
	d.launch(t).exits(1, "mien.toml:2: method")
}
