package e2e

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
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
