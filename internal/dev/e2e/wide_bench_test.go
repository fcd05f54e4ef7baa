package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"mien/api"
	"mien/capture/bundle"
	"mien/enroll"
	"mien/internal/dev/fixture"
	"mien/internal/lab/bench"
	"mien/internal/service/eventlog"
	"mien/internal/service/events"
)

// A venue is one size of installation. The owner stands at the first door, and every other door's camera shows an empty scene.
type venue struct {
	people, doors, events int
	clip                  string
}

// BenchmarkWide times the commands, the calls that no command makes, and the pages, at three venues.
func BenchmarkWide(b *testing.B) {
	vga := fixture.Sample("vga.mp4")
	b.Run("small", venue{10, 1, 100, vga}.time)
	b.Run("large", venue{50_000, 16, 1_000_000, vga}.time)
	b.Run("4K", func(b *testing.B) {
		const padded = "scale=2880:2160,pad=3840:2160:480:0,fillborders=480:480:0:0:smear"
		venue{10, 1, 100, ffmpeg(b, "4k.mp4", "-i", vga, "-t", "4", "-r", "15", "-vf", padded, "-preset", "veryfast")}.time(b)
	})
}

func (v venue) time(b *testing.B) {
	d := v.open(b)
	timeCommands(b, d)
	timeCalls(b, d)
	timePages(b, d)
}

func (v venue) open(b *testing.B) *daemon {
	d := startDaemon(b, camera("camera0", v.clip))
	d.mien("enroll", "owner").exits(0)
	d.enroll("pattern", astronaut)
	d.stop()
	state := d.state("")
	vault := fixture.Must(enroll.OpenVault(d.state("key"), state))
	pattern := fixture.Must(vault.OpenRecord("pattern", fixture.Read(d.record("pattern"))))
	fixture.Check(os.Remove(d.record("pattern")))
	fixture.Check(bench.AddCrowd(state, v.people-1, pattern, &bundle.BuiltIn(fixture.Models()).Calibration))
	v.fillLog(eventlog.New(d.state("log.db"), vault, func() enroll.Roster { return nil }, new(events.Bus)))

	d.configure(v.config(b))
	d.restart()
	d.link()
	return d
}

func (v venue) fillLog(log *eventlog.Log) {
	began := time.Now().Add(-time.Duration(v.events) * time.Second)
	for i := range v.events {
		log.Add(api.Event{Time: began.Add(time.Duration(i) * time.Second), Kind: api.Decided, Door: "door0", Verdict: new(api.NewVerdict(api.NoMatch, ""))})
		if i%5000 == 0 {
			fixture.Check(log.Flush())
		}
	}
	fixture.Check(log.Close())
}

func (v venue) config(b *testing.B) string {
	empty := fixture.Read(ffmpeg(b, "empty.mp4", "-f", "lavfi", "-i", "color=gray:640x480:15:d=8,noise=alls=3:allf=t"))
	text, source := webConfig(), v.clip
	for i := range v.doors {
		text += camera(fmt.Sprint("camera", i), source)
		text += fmt.Sprintf("[[door]]\nname = 'door%d'\ncamera = 'camera%[1]d'\nliveness = 'passive'\nbadge_only = true\nallow = ['owner']\n", i)
		source = fixture.Write(filepath.Join(b.TempDir(), "empty.mp4"), empty)
	}
	return text
}

// timeStep times work, with an untimed step before each run.
func timeStep(b *testing.B, d *daemon, name string, prepare, work func()) {
	b.Run(strings.ReplaceAll(name, "/", ""), func(b *testing.B) {
		outer := d.t
		defer func() { d.t = outer }()
		for d.t = b; b.Loop(); work() {
			b.StopTimer()
			prepare()
			b.StartTimer()
		}
	})
}

// succeeds does not poll, and has no deadline.
func (p *process) succeeds() *process {
	<-p.ended
	return p.exits(0)
}

// speaks waits for the first line of a stream, and ends it.
func (p *process) speaks() {
	for p.String() == "" && !p.hasEnded() {
		time.Sleep(time.Millisecond)
	}
	fixture.Equal(p.t, "it has ended", p.hasEnded(), false)
	p.signal(syscall.SIGKILL)
}

func timeCommands(b *testing.B, d *daemon) {
	fixture.Write(filepath.Join(d.dir, "passphrase"), "correct horse battery staple")
	fixture.Write(filepath.Join(d.dir, "members.csv"), d.mien("list", "--csv").succeeds().stdout.String())
	fixture.Write(filepath.Join(d.dir, "guest.jpg"), fixture.Read(portrait))
	const enrol, backup = "enroll guest --from guest.jpg", "backup all.age --passphrase-file passphrase"
	for _, step := range []struct{ command, before string }{
		{command: "status"}, {command: "list"}, {command: "list --csv"}, {command: "log"}, {command: "log --person owner"},
		{command: "import members.csv"}, {command: "set owner --groups staff"}, {command: "set owner --badge 900000"}, {command: "export owner"},
		{enrol, "remove guest"}, {"verify guest --from guest.jpg --skip-liveness", enrol}, {"identify --from guest.jpg --skip-liveness", enrol}, {"remove guest", enrol},
		{command: "verify owner --door door0"}, {command: "identify --liveness passive"}, {command: "unlock owner"},
		{command: "door list"}, {command: "door check door0 owner"}, {command: "door open door0"},
		{"door lockdown --all", "door release --all"}, {"door release --all", "door lockdown --all"},
		{"token add bridge --may log", "token revoke bridge"}, {command: "token list"}, {"token revoke bridge", "token add bridge --may log"},
		{command: "web"}, {command: "web --invite visitor"}, {command: "doctor"},
		{command: backup}, {"restore all.age --passphrase-file passphrase", backup},
	} {
		timeStep(b, d, step.command, func() {
			_ = os.Remove(filepath.Join(d.dir, "owner.zip"))
			if step.before != "" {
				<-d.mien(strings.Fields(step.before)...).ended // which fails if there is nothing to undo yet
			}
		}, func() { d.mien(strings.Fields(step.command)...).succeeds() })
	}
	fixture.Check(os.RemoveAll(filepath.Join(d.dir, "all.age")))
	timeStep(b, d, "watch", func() {}, func() { d.mien("watch", "--json").speaks() })
}

func timeCalls(b *testing.B, d *daemon) {
	for path := range strings.FieldsSeq("people people/owner health history metrics doors applications openapi.yaml picture?camera=camera0 login?account=root") {
		timeStep(b, d, "GET "+path, func() {}, func() { d.curl(path, "--fail", "-o", os.DevNull).succeeds() })
	}
	for path := range strings.FieldsSeq("doors/screen?door=door0 doors/events") {
		timeStep(b, d, "GET "+path, func() {}, func() { d.curl(path, "--no-buffer").speaks() })
	}
}

func timePages(b *testing.B, d *daemon) {
	page, link := openBrowser(b, "about:blank"), ""
	appears := func(selector string) { page.do(chromedp.WaitVisible(chromedp.CSS(selector))) }
	for _, view := range []struct{ name, flags, ready string }{
		{"kiosk", "--kiosk --door door0", "canvas[data-live]"}, {"join", "--invite visitor", "#send"}, {"admin", "", "#people li"},
	} {
		timeStep(b, d, "page "+view.name, func() {
			page.do(chromedp.Navigate("about:blank"))
			link = d.link(strings.Fields(view.flags)...).URL
		}, func() {
			page.do(chromedp.Navigate(link))
			appears(view.ready)
		})
	}
	timeStep(b, d, "page admin search", func() { page.sets("#search", "") }, func() {
		page.sets("#search", "owner")
		appears(`[aria-label="Edit owner"]`)
	})
}
