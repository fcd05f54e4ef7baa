package main

import (
	"context"
	"path/filepath"

	"mien/capture"
	"mien/capture/camera"
	"mien/capture/face"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
	"mien/internal/service/door"
	"mien/internal/service/eventlog"
	"mien/internal/service/events"
	"mien/internal/service/fleet"
	"mien/internal/service/health"
	"mien/internal/service/login"
	"mien/internal/service/metrics"
	"mien/internal/service/people"
	"mien/internal/service/server"
	"mien/internal/service/settings"
	"mien/internal/service/web"
	"mien/realtime/liveness"
	"mien/systemd"
)

// parts are all that the daemon is made of. They last as long as the process.
type parts struct{ server.Services }

func assemble(ctx context.Context, f *flags) (*parts, error) {
	bus := new(events.Bus)
	live, err := settings.Open(f.Config, f.override, bus)
	if err != nil {
		return nil, err
	}
	models, err := face.Installed(live.Config().Recogniser)
	if err != nil {
		return nil, err
	}
	state, keyFile := live.Config().StateDir, systemd.Credential("mien.key")
	vision := capture.NewVision(models.NewTracker, camera.OpenFile)
	pool := cameras.NewPool(state, cameras.Drivers{Vision: vision, Open: camera.Open, EncodeJPEG: camera.EncodeJPEG})
	d, err := daemon.New(daemon.Setup{
		Settings: live, Events: bus, Cameras: pool, KeyFile: keyFile, Vision: vision, Recogniser: models.Recogniser, Liveness: liveness.Checker{Sensor: models.Life, Table: liveness.Shipped()},
	})
	if err != nil {
		return nil, err
	}
	doors := &door.Doors{
		Settings: live, Events: bus, Cameras: pool, Verifier: d, Recogniser: models.Recogniser,
		Roster: d.Gallery.Roster, Vault: d.Vault, Entered: d.Gallery.CountEntry,
	}
	peers := fleet.New(live, bus, d.Gallery, fleetDoors{doors})
	log := eventlog.New(filepath.Join(state, "log.db"), d.Vault, d.Gallery.Roster, bus)
	d.Revocations, peers.Log = fleet.Gate{Fleet: peers}, log
	logins := login.Open(state, d.Gallery)
	monitor := &health.Monitor{Settings: live, Events: bus, Daemon: d, Cameras: pool, Fleet: peers.Status, Doors: doors, Logins: logins, KeyInState: keyFile == "", Fallback: models.Fallback}
	p := &parts{server.Services{
		Settings: live, Events: bus, Daemon: d, Logins: logins, Cameras: pool, Health: monitor, Fleet: peers,
		People: &people.Service{
			Gallery: d.Gallery, Faces: d, Fleet: peers, Logins: logins, Lockout: d.Lockout, Events: bus,
			Applications: people.Applications{Dir: filepath.Join(state, "applications"), Vault: d.Vault},
		},
		Doors:   doors,
		Log:     log,
		Site:    web.New(live, bus),
		Metrics: metrics.Handler(bus, monitor.Status),
	}}
	// This also migrates old rights, which has to come before any record is rebuilt.
	if err := logins.WatchAccounts(ctx, p.reportLogins); err != nil {
		return nil, err
	}
	d.CatchUp(ctx)
	return p, nil
}

// fleetDoors joins two packages that do not know each other.
type fleetDoors struct{ doors *door.Doors }

func (f fleetDoors) Site() fleet.Lockdown           { return fleet.Lockdown(f.doors.Site()) }
func (f fleetDoors) SetSite(l fleet.Lockdown) error { return f.doors.SetSite(door.SiteLockdown(l)) }

func (p *parts) reportLogins(fault error) { p.Events.SetFault("logins", fault) }

// reload reads every file again.
func (p *parts) reload() {
	p.Settings.Reload()
	p.Daemon.Reload()
	p.reportLogins(p.Logins.Prune())
}
