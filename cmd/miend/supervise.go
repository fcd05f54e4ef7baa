package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"mien/api"
	"mien/internal/service/server"
	"mien/internal/support/parallel"
	"mien/systemd"
)

func listen(path string) (net.Listener, error) {
	if listener, err := systemd.Listener(); listener != nil || err != nil {
		return listener, err
	}
	return server.Listen(path)
}

// reportToSystemd calls the daemon as a client would, so that the watchdog is fed only while clients are served.
func reportToSystemd(ctx context.Context, p *parts, socket string) {
	changes := make(chan struct{}, 1)
	p.Events.OnEvent(func(event api.Event) {
		if event.Kind != api.Prompted && event.Kind != api.Decided {
			parallel.Wake(changes)
		}
	})
	client := api.NewClient(socket)
	systemd.Report(ctx, changes, func(ctx context.Context) (string, error) {
		status, err := client.Status(ctx)
		return summary(status), errors.Join(err, p.Health.Progressing())
	})
}

func summary(s api.Status) string {
	faults := len(s.Faults)
	for _, camera := range s.Cameras {
		if camera.Fault != "" {
			faults++
		}
	}
	text := fmt.Sprintf("People: %d. Cameras: %d.", s.People, len(s.Cameras))
	if faults > 0 {
		text += fmt.Sprintf(" Faults: %d; see mien doctor.", faults)
	}
	return text
}

// hangups is made before anything slow, or an early SIGHUP would end the daemon.
func hangups() <-chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP)
	return signals
}

func reloadOn(ctx context.Context, signals <-chan os.Signal, reload func()) {
	for {
		select {
		case <-signals:
			systemd.Reloading(reload)
		case <-ctx.Done():
			return
		}
	}
}

// awaitBriefly does not let a server that hangs hold a stop up. Every file is safe against a crash anyway.
func awaitBriefly(work *sync.WaitGroup) {
	done := make(chan struct{})
	go func() { work.Wait(); close(done) }()
	select {
	case <-done:
	case <-time.After(800 * time.Millisecond):
	}
}
