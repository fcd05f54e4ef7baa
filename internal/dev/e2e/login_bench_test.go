package e2e

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"mien/api"
	"mien/capture"
	sources "mien/capture/camera"
	"mien/capture/face"
	"mien/config"
	"mien/internal/dev/daemontest"
	"mien/internal/dev/fixture"
	"mien/internal/service/cameras"
	service "mien/internal/service/daemon"
	rights "mien/internal/service/login"
	"mien/internal/service/server"
	"mien/realtime/liveness"
)

// serveActor runs a daemon in this process, since only there can a camera answer the prompts. It returns its socket.
func serveActor(b *testing.B, dir, clip string) string {
	var actor atomic.Pointer[fixture.Actor]
	frames, models := fixture.Frames(fixture.Must(sources.OpenFile(fixture.Data(b, clip)))), fixture.Must(face.Load(fixture.Models(), nil))
	vision := capture.NewVision(models.NewTracker, sources.OpenFile)
	pool := cameras.NewPool(b.TempDir(), cameras.Drivers{Vision: vision, Open: func(config.Camera) (capture.Source, error) {
		actor.Store(fixture.NewActor(fixture.HeadClips[clip], frames))
		return actor.Load(), nil
	}})
	c := config.Default()
	c.Cameras = []config.Camera{{Name: "desk", Source: "rtsp://actor"}}
	setup := service.Setup{Cameras: pool, Vision: vision, Recogniser: models.Recogniser, Liveness: liveness.Checker{Sensor: models.Life, Table: liveness.Shipped()}}
	d := daemontest.Open(b, &setup, c)
	daemontest.Enrol(b, d, "nobody", service.Call{Uploads: []service.Upload{{Path: fixture.Data(b, clip)}}})
	logins := rights.Open(b.TempDir(), d.Gallery)
	record, _, err := d.Gallery.Record("nobody")
	fixture.Check(err)
	fixture.Check(logins.Grant(d.Gallery.Roster().Find("nobody"), record.Samples))
	setup.Events.OnEvent(func(e api.Event) {
		if e.Kind == api.Prompted {
			actor.Load().Perform(e.Action)
		}
	})
	listener := fixture.Must(server.Listen(filepath.Join(dir, "sock")))
	go func() {
		_ = server.Serve(b.Context(), listener, server.Services{Settings: setup.Settings, Events: setup.Events, Daemon: d, Logins: logins})
	}()
	return listener.Addr().String()
}

// timeEach reports the median of a step. Each is prepared outside the time, once the camera has closed.
func timeEach(b *testing.B, prepare func() (step func())) {
	var times []time.Duration
	for b.Loop() {
		time.Sleep(3 * time.Second)
		step := prepare()
		began := time.Now()
		step()
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "median-ms")
}

func BenchmarkSudoFromEnterToAShell(b *testing.B) {
	for _, clip := range slices.Sorted(maps.Keys(fixture.HeadClips)) {
		if _, showsAll := fixture.HeadClips[clip].Cut(api.LookUp); !showsAll {
			continue
		}
		b.Run(filepath.Base(clip), func(b *testing.B) {
			dir := fixture.Must(os.MkdirTemp("", "mien"))
			b.Cleanup(func() { fixture.Check(os.RemoveAll(dir)) })
			fixture.Check(os.Chmod(dir, 0o755))
			k := startDesktop(b, dir, "socket="+serveActor(b, dir, clip))
			timeEach(b, func() func() {
				command := k.command("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "sudo", "--stdin", "sh", "-c", "true")
				keys := fixture.Must(command.StdinPipe())
				sudo := start(b, command)
				sudo.awaits(facePrompt)
				return func() {
					fixture.Must(io.WriteString(keys, "\n"))
					fixture.Check(keys.Close())
					if sudo.awaitsEnd().command.ProcessState.ExitCode() != 0 {
						b.Error(sudo)
					}
				}
			})
		})
	}
}

func BenchmarkPassiveUnlockOfI3lock(b *testing.B) {
	d, k := startLaptop(b, "")
	d.mien("enroll", "owner").exits(0) // for the camera to learn its texture
	d.mien("lockers", "on", "owner").exits(0)
	l := i3lock(k)
	timeEach(b, func() func() {
		screen := l.lock()
		return func() { k.types(""); screen.exits(0) }
	})
}
