package health

import (
	"errors"
	"slices"
	"strings"

	"mien/api"
	"mien/capture/v4l2"
	"mien/config"
	"mien/internal/service/doctor"
)

// Doors know what their cameras see, and which outputs they have.
type Doors interface {
	States() []api.DoorState
	Screen(name string) api.Screen
}

// Findings says what the daemon knows without opening a camera, and so may be asked often.
func (m *Monitor) Findings() []api.Finding {
	c, report := m.Settings.Config(), doctor.Report{}
	for _, camera := range c.CamerasOrAuto() {
		m.findCamera(&report, camera, c.Doors)
	}
	faults := m.Status().Faults
	for _, door := range m.Doors.States() {
		for _, output := range door.Outputs {
			subject := "door " + door.Name + ", " + output
			i := slices.IndexFunc(faults, func(fault string) bool {
				return strings.HasPrefix(fault, subject+": ") || output == "mqtt" && strings.HasPrefix(fault, "mqtt: ")
			})
			if i < 0 {
				report.OK(subject, "no fault is known")
			} else {
				report.DaemonFault(subject, faults[i])
			}
			report[len(report)-1].Door = door.Name
		}
	}
	for _, fault := range faults {
		if subject, _, _ := strings.Cut(fault, ": "); !slices.ContainsFunc(report, func(f api.Finding) bool { return f.Subject == subject }) && !strings.HasSuffix(subject, ", camera") {
			report.DaemonFault("daemon", fault)
		}
	}
	return report
}

func (m *Monitor) findCamera(report *doctor.Report, camera config.Camera, doors []config.Door) {
	shows := func(message api.Message) bool {
		return slices.ContainsFunc(doors, func(d config.Door) bool { return d.Camera == camera.Name && m.Doors.Screen(d.Name).Message == message })
	}
	switch status, subject := m.Cameras.Status(camera), "camera "+camera.Name; {
	case status.Fault != "":
		report.Source(camera, v4l2.Node{}, errors.New(status.Fault))
	case shows(api.ShowNoCamera):
		report.Source(camera, v4l2.Node{}, errors.New("it keeps failing"))
	case shows(api.ShowBlind):
		report.Fault(subject, "it sees nothing", "Uncover it, or light the doorstep")
	case status.Open && status.Frames > 0:
		report.OK(subject, "it is watching")
	default:
		report.Skipped(subject, "it is not in use, so only a full check can tell whether it works")
	}
}
