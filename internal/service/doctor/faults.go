package doctor

import (
	"cmp"
	"strings"
)

// remedies go by the last part of a fault's subject.
var remedies = map[string]string{
	"relay":          "Check the chip and the line in the config, that no other program has the line, and that gpio.conf is linked in",
	"exit button":    "Check its chip and line in the config, and that no other program has the line",
	"contact":        "Check its chip and line in the config, and that no other program has the line",
	"osdp":           "Do as it says. If the device cannot be opened, check its path, and that serial.conf is linked in",
	"wiegand":        "Check its chip and lines in the config, that no other program has them, and that gpio.conf is linked in",
	"wiegand reader": "Check its chip and lines, that D0 and D1 are not swapped, and the reader's format. The next good frame ends the fault",
	"usb reader":     "Check that it is plugged in, that the path is its event-kbd device under /dev/input/by-id, and that usb-reader.conf is linked in",
	"webhook":        "Check that the receiver runs, and that this machine reaches its address. The next opening that arrives ends the fault",
	"mqtt":           "Check that the broker runs, and the account and its rights under [mqtt]",
	"event log":      "Make room on the disk. Doors go on deciding meanwhile",
}

// plainly replaces the words of Go's libraries.
var plainly = strings.NewReplacer("context deadline exceeded", "no answer in time", "i/o timeout", "no answer in time")

// DaemonFault adds one of those that mien status lists.
func (r *Report) DaemonFault(subject, fault string) {
	of, _, _ := strings.Cut(fault, ": ")
	part := strings.TrimSpace(of[strings.LastIndex(of, ",")+1:])
	text := plainly.Replace(strings.TrimPrefix(fault, subject+": "))
	r.Fault(subject, text, cmp.Or(remedies[part], "Mend that, or the config; the daemon keeps trying by itself"))
}
