// Miend is the daemon that verifies faces.
package main

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"

	"github.com/alecthomas/kong"

	"mien/api"
	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/config"
	"mien/internal/service/daemon"
	"mien/internal/service/door"
	"mien/internal/service/fleet"
	"mien/internal/service/metrics"
	"mien/internal/service/server"
	"mien/internal/service/web"
	"mien/internal/support/cli"
	"mien/systemd"
)

type flags struct {
	Config   string        `type:"path" placeholder:"FILE" help:"The config file (default: ${config}, if it exists)."`
	StateDir string        `type:"path" placeholder:"DIR" help:"Where people and the key are kept (default: ${state})."`
	Socket   string        `type:"path" placeholder:"PATH" help:"Where to listen (default: ${socket})."`
	Camera   string        `placeholder:"SOURCE" help:"A device, an RTSP URL, a video file or auto, in place of the config's cameras."`
	Method   config.Method `enum:"fused,classic," default:"" placeholder:"fused|classic" help:"How to decide (default: fused)."`
	cli.Flags
}

func (f *flags) override(c *config.Config) {
	c.StateDir, c.Socket, c.Method = cmp.Or(f.StateDir, c.StateDir), cmp.Or(f.Socket, c.Socket), cmp.Or(f.Method, c.Method)
	if f.Camera != "" {
		c.Cameras = []config.Camera{{Name: "default", Source: f.Camera}}
		for i := range c.Doors {
			c.Doors[i].Camera = "default"
		}
	}
}

func main() {
	var f flags
	cli.Parse(&f, "miend", "Verifies faces from live video. Talk to it with mien.",
		kong.Vars{"config": config.DefaultPath, "state": config.Default().StateDir, "socket": api.DefaultSocket})
	systemd.LogToJournal()
	// Most of the heap is models, which never become garbage.
	debug.SetGCPercent(15)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	err := run(ctx, &f)
	if stop(); err != nil {
		slog.Error("miend cannot run: " + err.Error())
		os.Exit(1)
	}
}

func run(ctx context.Context, f *flags) error {
	reloads := hangups()
	models, err := face.Installed()
	if err != nil {
		return err
	}
	d, err := daemon.New(daemon.Setup{
		ConfigFile: f.Config, Override: f.override, KeyFile: systemd.Credential("mien.key"),
		Vision: capture.NewVision(models.NewTracker, camera.OpenFile), Embedder: models.Embedder, OpenCamera: camera.Open, EncodeJPEG: camera.EncodeJPEG,
	})
	if err != nil {
		return err
	}
	defer d.Close()
	others := fleet.Join(d)
	listener, err := listen(d.Config().Socket)
	if err != nil {
		return err
	}
	slog.Info("Ready", "socket", listener.Addr(), "people", d.Status().People)

	services := server.Services{Daemon: d, Doors: door.New(d, models.Embedder), Site: web.New(d), Metrics: metrics.Handler(d)}
	ctx, stop := context.WithCancel(ctx)
	var work sync.WaitGroup
	defer awaitBriefly(&work)
	defer stop()
	work.Go(func() { d.Run(ctx) })
	work.Go(func() { others.Run(ctx) })
	work.Go(func() { services.Doors.Run(ctx) })
	work.Go(func() { services.Site.Run(ctx, services.ForTheSite()) })
	work.Go(func() { reloadOn(ctx, reloads, d) })
	work.Go(func() { reportToSystemd(ctx, d, listener.Addr().String()) })
	return server.Serve(ctx, listener, services)
}
