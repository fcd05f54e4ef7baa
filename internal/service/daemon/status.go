package daemon

import (
	"errors"
	"slices"

	"mien/api"
)

// Status describes the daemon.
func (d *Daemon) Status() api.Status {
	s, roster := d.snapshot.Load(), d.gallery.Roster()
	status := api.Status{
		Version: api.Version, Method: string(s.config.Method), FalseAcceptRate: s.config.FalseAcceptRate,
		Background: s.model.Fingerprint, BackgroundFile: s.modelFile,
		People: len(roster), Rebuilding: len(roster.Stale(s.model)),
		Cameras: []api.CameraStatus{}, Locks: d.lockout.Locks(), Fleet: d.fleetStatus(), Faults: []string{},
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
	status.Faults = append(status.Faults, d.standingFaults()...)
	for _, entry := range roster {
		note(entry.Fault)
	}
	return status
}

// SetFault keeps what is wrong with a subject in the status, until it is set to nil. It logs each new fault once.
func (d *Daemon) SetFault(subject string, fault error) {
	if fault == nil {
		d.faults.Delete(subject)
		return
	}
	text := subject + ": " + fault.Error()
	if was, _ := d.faults.Swap(subject, text); was != text {
		d.report(errors.New(text))
	}
}

func (d *Daemon) standingFaults() (faults []string) {
	for _, text := range d.faults.Range {
		faults = append(faults, text.(string))
	}
	slices.Sort(faults)
	return faults
}

// Progressing waits its turn behind any reload or change of the gallery, and
// then reports a camera or an attempt that hangs.
func (d *Daemon) Progressing() error {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	d.gallery.Reload()
	for _, r := range d.readers.Range {
		if r.(*reader).Hangs() {
			return errors.New("the work on a camera's frames hangs")
		}
	}
	return nil
}

func text(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
