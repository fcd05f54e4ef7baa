package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"

	"mien/capture/bundle"
	"mien/config"
)

// Sandbox checks, from within the daemon, that its unit grants what the config needs.
func (r *Report) Sandbox(c config.Config) {
	if c.NeedsNetwork() {
		socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
		if errors.Is(err, unix.EAFNOSUPPORT) {
			r.Fault("sandbox", "the config needs the network, and the service has none", dropIn("network.conf"))
		} else if err == nil {
			_ = unix.Close(socket)
		}
	}
	for _, door := range c.Doors {
		for _, need := range devicesOf(door) {
			// Opening would disturb a line that is in use, and this goes by the sandbox too.
			if err := unix.Access(need.path, unix.R_OK); errors.Is(err, fs.ErrPermission) {
				r.Fault("sandbox", fmt.Sprintf("door %s needs %s, which the service may not open", door.Name, need.path), dropIn(need.dropIn))
			}
		}
	}
}

type device struct{ path, dropIn string }

func devicesOf(door config.Door) (devices []device) {
	chip := func(pin *config.Pin) { devices = append(devices, device{pin.Device(), "gpio.conf"}) }
	if door.GPIO != nil {
		chip(&door.GPIO.Pin)
	}
	if door.Contact != nil {
		chip(&door.Contact.Pin)
	}
	for _, lines := range []*config.Wiegand{door.WiegandOut, door.WiegandIn} {
		if lines != nil {
			chip(lines.Pins()[0])
		}
	}
	devices = devices[:min(len(devices), 1)] // the drop-in grants every chip
	if door.OSDP != nil {
		devices = append(devices, device{door.OSDP.Device, "serial.conf"})
	}
	if door.USBReader != "" {
		devices = append(devices, device{door.USBReader, "usb-reader.conf"})
	}
	return devices
}

func dropIn(name string) string {
	const folder = "/etc/systemd/system/mien.service.d"
	return fmt.Sprintf("Run: sudo mkdir -p %s && sudo ln -s %s %[1]s && sudo systemctl daemon-reload && sudo systemctl restart mien",
		folder, filepath.Join(bundle.Installed(), name))
}
