package daemon

import (
	"context"
	"fmt"

	"mien/api"
	"mien/capture"
	"mien/internal/service/doctor"
)

// Examine checks the daemon's files and devices with its own rights, and looks through each camera.
func (d *Daemon) Examine(ctx context.Context) ([]api.Finding, error) {
	d.examining.Lock()
	defer d.examining.Unlock()
	s := d.snapshot.Load()
	var report doctor.Report
	report.Config(d.configFile(), s.config, s.configFault)
	if s.modelFault != nil {
		report.Fault("models", s.modelFault.Error(), "Train it again with mien-lab train, or delete it to use the built-in one")
	} else {
		report.OK("models", "loaded")
	}
	report.State(s.config.StateDir)
	if d.setup.KeyFile == "" {
		report.Key(s.config.StateDir)
	}
	d.examinePeople(&report)
	report.Sandbox(s.config)
	for _, fault := range d.standingFaults() {
		report.Fault("daemon", fault, "Remedy that, or the config; the daemon keeps trying by itself")
	}
	report.Devices()
	for _, settings := range s.config.CamerasOrAuto() {
		c := d.camera(settings, d.pins.Use)
		sample, err := d.sample(ctx, c)
		if report.Source(settings, c.node, err); err == nil {
			report.Sample(settings, sample, s.config.Timeout.Duration)
		}
	}
	return report, ctx.Err()
}

func (d *Daemon) examinePeople(report *doctor.Report) {
	roster := d.gallery.Roster()
	if len(roster) == 0 {
		report.Note("people", "nobody is enrolled", "Run: sudo mien enroll")
	} else {
		report.OK("people", fmt.Sprint(len(roster), " enrolled"))
	}
	for _, entry := range roster {
		if entry.Fault != nil {
			report.Fault("people", entry.Fault.Error(), "Restore the record and its key from a backup, or remove the person and enrol them again")
		}
	}
}

// sample shares the camera with any attempt that is under way.
func (d *Daemon) sample(ctx context.Context, c *camera) (*doctor.Sample, error) {
	if c.fault != nil {
		return nil, c.fault
	}
	sample := doctor.NewSample()
	c.reader.tap.Store(new(sample.Frame))
	defer c.reader.tap.Store(nil)
	ctx, cancel := context.WithTimeout(ctx, api.MaxTimeout)
	defer cancel()
	if err := c.watch(ctx, sample.Observe); err != nil {
		return nil, err
	}
	return sample, d.setup.Vision.WithTracker(func(tracker capture.Tracker) error {
		sample.TryRotations(tracker)
		return nil
	})
}
