package doctor

import (
	"cmp"
	"strings"
)

// remedies go by the last part of a fault's subject.
var remedies = map[string]string{
	"relay":       "Check the chip and the line in the config, that no other program has the line, and that gpio.conf is linked in",
	"exit button": "Check its chip and line in the config, and that no other program has the line",
	"contact":     "Check its chip and line in the config, and that no other program has the line",
	"webhook":     "Check that the receiver runs, and that this machine reaches its address. The next opening that arrives ends the fault",
	"mqtt":        "Check that the broker runs, and the account and its rights under [mqtt]",
	"event log":   "Make room on the disk. Doors go on deciding meanwhile",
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
