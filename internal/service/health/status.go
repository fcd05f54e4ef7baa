// Package health asks each part of the daemon how it is, for mien status, mien doctor and systemd's watchdog.
package health

import (
	"errors"
	"sync"

	"mien/api"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
	"mien/internal/service/events"
	"mien/internal/service/settings"
)

// A Monitor is safe for concurrent use.
type Monitor struct {
	Settings *settings.Live
	Events   *events.Bus
	Daemon   *daemon.Daemon
	Cameras  *cameras.Pool
	// Fleet returns nil if there is none.
	Fleet  func() *api.FleetStatus
	Doors  Doors
	Logins Logins
	// KeyInState is false where the key comes from a credential.
	KeyInState bool
	// Fallback is true on the fallback models.
	Fallback bool

	examining sync.Mutex // held while the doctor looks through the cameras
}

// Status describes the daemon.
func (m *Monitor) Status() api.Status {
	c, background, roster := m.Settings.Config(), m.Daemon.Background(), m.Daemon.Gallery.Roster()
	models := m.Daemon.Models()
	recogniser := models.Recogniser.Bundle()
	status := api.Status{
		Version: api.Version, Method: string(c.Method), FalseAcceptRate: c.FalseAcceptRate,
		Recogniser: recogniser.Name + " (" + recogniser.Fingerprint + ")", Fallback: m.Fallback, LargestGallery: recogniser.LargestGallery(c.FalseAcceptRate),
		Background: background.Fingerprint, BackgroundFile: background.File,
		People: len(roster), Rebuilding: len(roster.Outdated(models)),
		Cameras: []api.CameraStatus{}, Locks: m.Daemon.Lockout.Locks(), Fleet: m.Fleet(), Faults: []string{},
		Notes: idleRules(c.Doors, roster),
	}
	for _, camera := range c.CamerasOrAuto() {
		status.Cameras = append(status.Cameras, m.Cameras.Status(camera))
	}
	note := func(fault error) {
		if fault != nil {
			status.Faults = append(status.Faults, fault.Error())
		}
	}
	note(m.Settings.Fault())
	note(background.Fault)
	status.Faults = append(status.Faults, m.Events.Faults()...)
	for _, entry := range roster {
		note(entry.Fault)
	}
	return status
}

// Progressing waits its turn behind any reload or change of the gallery, and
// then reports a camera or an attempt that hangs.
func (m *Monitor) Progressing() error {
	if m.Daemon.AwaitChanges(); m.Cameras.Hangs() {
		return errors.New("the work on a camera's frames hangs")
	}
	return nil
}
