// Package systemd speaks to the service manager: socket activation, credentials,
// readiness, the watchdog and the journal. Outside a unit it does nothing. The
// folders beside it hold the units, and what else is installed.
package systemd

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/coreos/go-systemd/v22/activation"
	"github.com/coreos/go-systemd/v22/daemon"
)

// Listener returns the socket that the manager has passed, or nil.
func Listener() (net.Listener, error) {
	listeners, err := activation.Listeners()
	if err != nil || len(listeners) == 0 {
		return nil, err
	}
	// Only there does the kernel say who calls.
	if listener, ok := listeners[0].(*net.UnixListener); ok && len(listeners) == 1 {
		return listener, nil
	}
	return nil, errors.New("the socket unit must have one ListenStream, and that a path")
}

// Credential returns the file of a credential, or "" if there is no such one.
func Credential(name string) string {
	dir := os.Getenv("CREDENTIALS_DIRECTORY")
	if _, err := os.Stat(filepath.Join(dir, name)); dir == "" || err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

func notify(state string) {
	if _, err := daemon.SdNotify(false, state); err != nil {
		slog.Warn("systemd cannot be notified", "error", err)
	}
}

// Reloading tells the manager about a reload while that runs.
func Reloading(reload func()) {
	notify(daemon.SdNotifyReloading)
	defer notify(daemon.SdNotifyReady)
	reload()
}

// Report tells the manager that the service is ready, and in the end that it stops.
// Meanwhile it calls probe, on each change and for the watchdog. Only a probe
// that succeeds feeds the watchdog; what it returns is the status text.
func Report[T any](ctx context.Context, changes <-chan T, probe func(context.Context) (status string, err error)) {
	if os.Getenv("NOTIFY_SOCKET") == "" {
		return
	}
	notify(daemon.SdNotifyReady)
	defer notify(daemon.SdNotifyStopping)
	watchdog, _ := daemon.SdWatchdogEnabled(false)
	for due := time.Tick(watchdog / 3); ctx.Err() == nil; {
		if status, err := probe(ctx); err == nil {
			notify("STATUS=" + status + "\n" + daemon.SdNotifyWatchdog)
		} else if ctx.Err() == nil {
			slog.Error("The daemon makes no progress", "error", err)
		}
		select {
		case <-due:
		case <-changes:
		case <-ctx.Done():
		}
	}
}
