package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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
		var pin *config.Pin // one is enough, since the drop-in grants every chip
		if door.GPIO != nil {
			pin = &door.GPIO.Pin
		} else if door.Contact != nil {
			pin = &door.Contact.Pin
		} else {
			continue
		}
		if chip, err := os.OpenFile(pin.Device(), os.O_RDWR, 0); errors.Is(err, fs.ErrPermission) {
			r.Fault("sandbox", fmt.Sprintf("door %s needs %s, which the service may not open", door.Name, pin.Device()), dropIn("gpio.conf"))
		} else if err == nil {
			_ = chip.Close()
		}
	}
}

func dropIn(name string) string {
	const folder = "/etc/systemd/system/mien.service.d"
	return fmt.Sprintf("Run: sudo mkdir -p %s && sudo ln -s %s %[1]s && sudo systemctl daemon-reload && sudo systemctl restart mien",
		folder, filepath.Join(bundle.Installed(), name))
}
