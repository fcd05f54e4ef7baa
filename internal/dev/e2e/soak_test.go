package e2e

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

// soaking is true in make soak. Otherwise these tests take their short form.
var soaking = os.Getenv("MIEN_SOAK") != ""

func size(full, short int) int { return map[bool]int{true: full, false: short}[soaking] }

// thumbnail is quick to find a face in.
func thumbnail(t *testing.T, picture string) string {
	return ffmpeg(t, "small.png", "-i", picture, "-vf", "scale=320:-2")
}

func TestSoakKilledAtRandom(t *testing.T) {
	t.Parallel()
	d, picture, rng := startDaemon(t, ""), thumbnail(t, astronaut), fixture.Rand(9)
	client, revisions, acknowledged := api.NewClient(d.socket()), map[string]int{"p0": 1}, 0
	d.enroll("p0", picture) // on a busy machine, every kill of the short form may come too early
	for range size(200, 5) {
		running := d.command.Process
		time.AfterFunc(time.Duration(rng.IntN(400))*time.Millisecond, func() { _ = running.Kill() })
		var name string
		var next int
		for err := error(nil); err == nil; {
			name = fmt.Sprint("p", rng.IntN(5))
			d.configure(fmt.Sprintf("timeout = '%ds'", 1+rng.IntN(9)))
			_ = running.Signal(syscall.SIGHUP)
			switch next = revisions[name] + 1; {
			case next > 1 && rng.IntN(3) == 0:
				next = 0
				_, err = client.Remove(t.Context(), name)
			case next > 1 && rng.IntN(2) == 0:
				_, err = client.Update(t.Context(), name, api.UpdateRequest{Groups: []string{name}})
			default:
				_, err = client.Enroll(t.Context(), api.EnrollRequest{Name: name, Force: true}, picture)
			}
			if err == nil {
				revisions[name], acknowledged = next, acknowledged+1
			} else {
				fixture.Says(t, err, api.ErrNoDaemon.Error())
			}
		}
		<-d.ended
		d.restart()
		found := map[string]int{}
		for _, person := range fixture.Must(client.People(t.Context())) {
			fixture.Equal(t, "a fault", person.Fault, "")
			found[person.Name] = person.Revision
		}
		if found[name] == next { // what was under way may have been stored
			revisions[name] = next
		}
		for person, revision := range revisions {
			fixture.Equal(t, "the revision of "+person, found[person], revision)
		}
		fixture.Equal(t, "files", len(fixture.Must(os.ReadDir(d.state("people")))), len(found))
	}
	t.Log(acknowledged, "changes were acknowledged")
}

func TestSoakAFullAndAReadOnlyDisk(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "--mount", "true").Run() != nil {
		t.Skip("this needs the right to mount")
	}
	d := startDaemon(t, "")
	d.stop()
	// The small disk exists only for this process, and those who join it.
	holder := run(t, "unshare", "--mount", "sh", "-c", `mount -t tmpfs -o size=1m disk "$0" && echo mounted && exec sleep infinity`, d.state(""))
	holder.awaits("mounted")
	d.under = []string{"nsenter", "--mount", "--root", "--wd", "--target", fmt.Sprint(holder.command.Process.Pid)}
	inside := func(script string) {
		run(t, d.under[0], append(d.under[1:], "sh", "-c", script, d.state(""))...).exits(0)
	}
	d.restart()
	d.enroll("alice", astronaut)
	d.enroll("bob", portrait)

	inside(`! head -c 2M /dev/zero >"$0/filler"`)
	d.mien("enroll", "owner", "--from", quiet).exits(3, "no space left")
	d.mien("set", "alice", "--groups", "staff").exits(3, "no space left")
	d.mien("remove", "bob").exits(0)
	d.signal(syscall.SIGKILL)
	inside(`mount -o remount,bind,ro "$0"`)
	d.restart()
	d.awaitPeople("alice")
	d.mien("remove", "alice").exits(3, "read-only")
	d.mien("enroll", "bob", "--from", portrait).exits(3, "read-only")
	d.decides(api.Match, "verify", "alice", "--from", astronaut)

	inside(`mount -o remount,bind,rw "$0" && rm "$0/filler"`)
	d.enroll("bob", portrait)
	d.awaitPeople("alice", "bob")
}

func TestSoakClientsDuringReloads(t *testing.T) {
	d := startDaemon(t, "")
	faces := map[string]string{"alice": thumbnail(t, astronaut), "bob": thumbnail(t, portrait)}
	for name, face := range faces {
		d.enroll(name, face)
	}
	if soaking {
		d.stop()
		d.program = filepath.Join(fixture.Root(), "build/race/miend")
		d.restart()
	}
	client, bob := api.NewClient(d.socket()), fixture.Read(d.record("bob"))
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	var verdicts, moves atomic.Int64 // moves is even while bob's file is surely absent
	moves.Store(1)
	for i := range 64 {
		clients.Go(func() {
			for rng := fixture.Rand(i); ctx.Err() == nil; verdicts.Add(1) {
				shown, claim := []string{"alice", "bob"}[rng.IntN(2)], []string{"alice", "bob", ""}[rng.IntN(3)]
				ask, before := client.Verify, moves.Load()
				if claim == "" {
					ask = client.Identify
				}
				v, err := ask(t.Context(), api.AttemptRequest{Name: claim, SkipLiveness: true}, faces[shown])
				due, revoked := claim == shown || claim == "", shown == "bob" && before%2 == 0 && moves.Load() == before
				if granted := v.Result == api.Granted; err != nil || granted && (!due || revoked || v.Person != shown) || !granted && due && shown == "alice" {
					t.Errorf("%s as %q: %+v, %v", shown, claim, v, err)
				}
			}
		})
	}
	reloads := size(1000, 20)
	for i := range reloads {
		d.configure(fmt.Sprintf("timeout = '%dms'\n%s", 5001+i, camera("front", talking)))
		switch i % 100 {
		case 10:
			fixture.Check(os.Remove(d.record("bob")))
			moves.Add(1)
		case 90:
			moves.Add(1)
			fixture.Write(d.record("bob"), bob)
		}
		d.awaitsTimes("Reloaded", i+1)
	}
	stop()
	clients.Wait()
	d.stop()
	d.saysNot("DATA RACE")
	t.Log(verdicts.Load(), "verdicts during", d.count("Reloaded"), "reloads")
}

func TestSoakStalledClientsHoldNobodyUp(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking))
	d.enroll("owner", quiet)
	for i := range 300 {
		conn := fixture.Must(net.Dial("unix", d.socket()))
		defer conn.Close()
		fixture.Must(io.WriteString(conn, []string{
			"", "POST /v1/ver", "GET /v1/events HTTP/1.0\r\n\r\n", "POST /v1/verify HTTP/1.0\r\nContent-Length: 99\r\n\r\n{",
			"POST /v1/enroll HTTP/1.0\r\nContent-Length: 999\r\nContent-Type: multipart/form-data; boundary=x\r\n\r\n--x\r\n",
		}[i%5]))
	}
	vanishing := d.mien("verify", "owner")
	vanishing.awaits(firstTurn)
	vanishing.signal(syscall.SIGKILL)
	d.awaitStatus("the camera is closed", func(s api.Status) bool { return !s.Cameras[0].Open })
	d.decides(api.Match, "verify", "owner")
	d.stop()
}

func TestSoakDamagedUploads(t *testing.T) {
	t.Parallel()
	d, rng, small := startDaemon(t, ""), fixture.Rand(3), thumbnail(t, astronaut)
	d.enroll("alice", astronaut)
	var wholes [][]byte
	for kind := range strings.FieldsSeq("jpg png webp tiff bmp") {
		wholes = append(wholes, fixture.Read(ffmpeg(t, "a."+kind, "-i", small)))
	}
	for kind := range strings.FieldsSeq("mp4 mkv avi mpg y4m") {
		wholes = append(wholes, fixture.Read(ffmpeg(t, "a."+kind, "-i", talking, "-frames:v", "4")))
	}
	client, path := api.NewClient(d.socket()), filepath.Join(t.TempDir(), "upload")
	for i := range size(2000, 40) {
		fixture.Write(path, damaged(wholes[i%len(wholes)], rng))
		if _, err := client.Verify(t.Context(), api.AttemptRequest{Name: "alice", SkipLiveness: fixture.Fallback()}, path); err != nil && !strings.Contains(err.Error(), `"upload"`) {
			t.Fatalf("upload %d: %v\n%.2000s", i, err, d.String()[max(strings.LastIndex(d.String(), "Verdict"), 0):])
		}
	}
	fixture.Check(os.Truncate(path, api.MaxUploadBytes+1<<20))
	d.attempt("verify", "alice", "--from", path).exits(2, "at most")
	d.curlAttempt("verify", api.AttemptRequest{Name: "alice"}, path).awaitsEnd()
	d.decides(api.Match, "verify", "alice", "--from", astronaut)
}

// damaged is harder on the header than on the rest.
func damaged(whole []byte, rng *rand.Rand) []byte {
	file := slices.Clone(whole)
	for range 1 + rng.IntN(6) {
		file[rng.IntN([]int{64, 700, len(file)}[rng.IntN(3)])] = []byte{0, 0x7f, 0xff, byte(rng.Uint32())}[rng.IntN(4)]
	}
	if rng.IntN(4) == 0 {
		return file[:rng.IntN(len(file))]
	}
	return file
}

func TestSoakFramesLeakNothing(t *testing.T) {
	// The man, nobody, a photo, nobody: at 240 frames a second, of which no two are alike.
	clip := ffmpeg(t, "visits.mp4", "-i", talking, "-i", photoOf(t, astronaut), "-filter_complex",
		"trim=end=2,setsar=1,fps=240,tpad=stop_duration=3.3:color=gray[a]; trim=end=3,scale=248:184,setsar=1,fps=240,tpad=stop_duration=3.3:color=gray[b];"+
			"[a][b]concat,noise=c0s=3:c0f=t", "-pix_fmt", "yuv420p", "-preset", "ultrafast", "-crf", "20")
	twin := fixture.Write(filepath.Join(t.TempDir(), "twin.mp4"), fixture.Read(clip))
	d := startDaemon(t, "")
	d.enroll("owner", quiet)
	d.enroll("alice", astronaut)
	d.configure(camera("front", clip) + camera("back", twin) + passiveDoor + "allow = ['owner']\n[[door]]\nname = 'back'\ncamera = 'back'")
	frames, samples := size(200_000, 4000), map[string][]float64{}
	watched := []string{"process_resident_memory_bytes", "process_open_fds", "go_goroutines"}
	for seen := 0.0; int(seen) < frames; time.Sleep(250 * time.Millisecond) {
		d.curl("picture?camera=front", "-o", os.DevNull).exits(0)
		metrics := d.curl("metrics").exits(0).String()
		value := func(name string) (v float64) {
			_, rest, _ := strings.Cut(metrics, "\n"+name+" ")
			_, _ = fmt.Sscan(rest, &v)
			return v
		}
		seen = value(`mien_camera_frames_total{camera="front"}`) + value(`mien_camera_frames_total{camera="back"}`)
		for _, name := range watched {
			samples[name] = append(samples[name], value(name))
		}
	}
	for _, name := range watched {
		quarter := len(samples[name]) / 4
		early, late := slices.Max(samples[name][:2*quarter]), slices.Sorted(slices.Values(samples[name][3*quarter:]))[quarter/2]
		if t.Logf("%s: at most %.0f in the first half, typically %.0f in the last quarter", name, early, late); early == 0 || late > early*float64(size(102, 125))/100 {
			t.Errorf("%s grows", name)
		}
	}
	t.Log(d.count("Verdict"), "verdicts and", d.count("Opened"), "openings")
}
