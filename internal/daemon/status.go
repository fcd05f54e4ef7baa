package daemon

import "mien/internal/api"

// Status describes the daemon.
func (d *Daemon) Status() api.Status {
	s, roster := d.snapshot.Load(), d.gallery.Roster()
	status := api.Status{
		Version: api.Version, Method: string(s.config.Method), FalseAcceptRate: s.config.FalseAcceptRate,
		Background: s.model.Fingerprint, BackgroundFile: s.modelFile,
		People: len(roster), Rebuilding: len(roster.Stale(s.model)),
		Cameras: []api.CameraStatus{}, Locks: d.lockout.Locks(), Faults: []string{},
	}
	for _, settings := range s.config.CamerasOrAuto() {
		status.Cameras = append(status.Cameras, d.cameraStatus(settings))
	}
	note := func(fault error) {
		if fault != nil {
			status.Faults = append(status.Faults, fault.Error())
		}
	}
	note(s.configFault)
	note(s.modelFault)
	for _, entry := range roster {
		note(entry.Fault)
	}
	return status
}

func text(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
