// Miend is the daemon that verifies faces.
package main

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"

	"github.com/alecthomas/kong"

	"mien/api"
	"mien/config"
	"mien/internal/service/server"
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

// Validate keeps pipelines, which can run anything, to the file that only an administrator writes.
func (f *flags) Validate() error {
	if (config.Camera{Source: f.Camera}).Pipeline() != "" {
		return errors.New("--camera takes no GStreamer pipeline: put it under [[camera]] in the config")
	}
	return nil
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
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s, err := assemble(ctx, f)
	if err != nil {
		return err
	}
	listener, err := listen(s.Settings.Config().Socket)
	if err != nil {
		return err
	}
	slog.Info("Ready", "socket", listener.Addr(), "people", len(s.Daemon.Gallery.Roster()))

	var work sync.WaitGroup
	for _, run := range []func(context.Context){s.Settings.Run, s.Daemon.Run, s.Fleet.Run, s.Doors.Run, s.Log.Run, s.keepRetention} {
		work.Go(func() { run(ctx) })
	}
	work.Go(func() { s.Site.Run(ctx, s.ForTheSite()) })
	work.Go(func() { reloadOn(ctx, reloads, s.reload) })
	work.Go(func() { reportToSystemd(ctx, s, listener.Addr().String()) })
	err = server.Serve(ctx, listener, s.Services)
	stop()
	awaitBriefly(&work)
	return err
}
