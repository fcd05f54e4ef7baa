package daemon

import (
	"mien/api"
	"mien/config"
	"mien/enroll"
)

// A Fleet knows what other doors have revoked, and how old that knowledge is.
type Fleet interface {
	Revoked(name, id string) bool
	Status(*config.Fleet) api.FleetStatus
}

// Heed must be called before any attempt, if the config may ever have a fleet.
func (d *Daemon) Heed(fleet Fleet) { d.fleet = fleet }

// Gallery is for the fleet, which changes it beside the daemon.
func (d *Daemon) Gallery() *enroll.Gallery { return d.gallery }

// fleetStatus is nil without a fleet.
func (d *Daemon) fleetStatus() *api.FleetStatus {
	if settings := d.Config().Fleet; settings != nil {
		return new(d.fleet.Status(settings))
	}
	return nil
}

// outOfDate reports whether the door may have missed a revocation for too long.
func (d *Daemon) outOfDate() bool {
	status := d.fleetStatus()
	return status != nil && status.Stale
}

func (d *Daemon) revokedElsewhere(p *enroll.Profile) bool {
	return d.Config().Fleet != nil && d.fleet.Revoked(p.Name, p.ID)
}
