package health

import (
	"context"
	"fmt"
	"os"

	"mien/api"
	"mien/internal/service/doctor"
)

// Examine checks the daemon's files and devices with its own rights, and looks through each camera.
func (m *Monitor) Examine(ctx context.Context) ([]api.Finding, error) {
	m.examining.Lock()
	defer m.examining.Unlock()
	c := m.Settings.Config()
	var report doctor.Report
	report.Config(m.Settings.File(), c, m.Settings.Fault())
	if fault := m.Daemon.Background().Fault; fault != nil {
		report.Fault("models", fault.Error(), "Train it again with mien-lab train, or delete it to use the built-in one")
	} else {
		report.Models("loaded", m.Fallback)
	}
	report.State(c.StateDir)
	if m.KeyInState {
		report.Key(c.StateDir)
	}
	m.examinePeople(&report)
	m.examineLogin(&report, os.DirFS("/"))
	for _, note := range idleRules(c.Doors, m.Daemon.Gallery.Roster()) {
		report.Note("rules", note, "Compare its spelling with mien list")
	}
	for _, door := range c.Doors {
		if note := unfitBadges(door, m.Daemon.Gallery.Roster()); note != "" {
			report.Note("badges", note, "Give each the number that the panel knows: mien set NAME --badge FACILITY:CARD")
		}
	}
	report.Sandbox(c)
	for _, fault := range m.Events.Faults() {
		report.DaemonFault("daemon", fault)
	}
	report.Devices()
	m.examineCameras(ctx, &report, c)
	return report, ctx.Err()
}

func (m *Monitor) examinePeople(report *doctor.Report) {
	roster := m.Daemon.Gallery.Roster()
	if len(roster) == 0 {
		report.Note("people", "nobody is enrolled", "Run: sudo mien enroll")
	} else {
		report.OK("people", fmt.Sprint(len(roster), " enrolled"))
	}
	for _, entry := range roster {
		if entry.Fault != nil {
			report.Fault("people", entry.Fault.Error(), "Mend it from a backup with mien restore, or remove the person and enrol them again")
		}
	}
}
