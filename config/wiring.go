package config

import (
	"cmp"
	"slices"
)

// Wiring is how a door fits in between a site's badge reader and its access panel.
type Wiring struct {
	// A grant goes to the panel by one of these two.
	OSDP       *OSDP    `toml:"osdp"`
	WiegandOut *Wiegand `toml:"wiegand_out"`
	// These name the person at the door. USBReader is the event device of one that types.
	WiegandIn *Wiegand `toml:"wiegand_in"`
	USBReader string   `toml:"usb_reader"`
	// BadgeBits is the length of the frames that the panel gets.
	BadgeBits int `toml:"badge_bits"`
	// Facility is the code that goes with a badge that is only a card's number.
	Facility int `toml:"facility"`
}

// An OSDP is a serial line on which the door answers as a reader.
type OSDP struct {
	Device  string `toml:"device"`
	Address int    `toml:"address"`
	Baud    int    `toml:"baud"`
	// Insecure is for a panel that has no Secure Channel.
	Insecure bool `toml:"insecure"`
}

// A Wiegand is the two GPIO lines for the bits 0 and 1.
type Wiegand struct {
	Chip      string `toml:"chip"`
	D0        *int   `toml:"d0"`
	D1        *int   `toml:"d1"`
	ActiveLow bool   `toml:"active_low"`
}

// Pins returns D0 and D1.
func (w *Wiegand) Pins() [2]*Pin {
	return [2]*Pin{{w.Chip, w.D0, w.ActiveLow}, {w.Chip, w.D1, w.ActiveLow}}
}

// HasPanel reports whether an access panel decides, and works the lock.
func (w Wiring) HasPanel() bool { return w.OSDP != nil || w.WiegandOut != nil }

var baudRates = []int{9600, 19200, 38400, 57600, 115200, 230400}

func (w *Wiring) fillDefaults() {
	if w.BadgeBits = cmp.Or(w.BadgeBits, 26); w.OSDP != nil {
		w.OSDP.Baud = cmp.Or(w.OSDP.Baud, baudRates[0])
	}
}

// wiring notes in users the key that has each line and device.
func (check *checker) wiring(key string, d *Door, users map[string]string) {
	device := func(name, path string) {
		check.file(key+name, path)
		check.soleUser(key+name, path, users)
	}
	lines := func(name string, w *Wiegand) {
		if w != nil {
			check.pin(key+name, "d0", "Wiegand", w.Pins()[0], users)
			check.pin(key+name, "d1", "Wiegand", w.Pins()[1], users)
		}
	}
	lines("wiegand_out", d.WiegandOut)
	lines("wiegand_in", d.WiegandIn)
	if d.USBReader != "" {
		device("usb_reader", d.USBReader)
	}
	if o := d.OSDP; o != nil {
		device("osdp.device", o.Device)
		check.require(o.Address >= 0 && o.Address <= 126, key+"osdp.address", "%d is not between 0 and 126", o.Address)
		check.require(slices.Contains(baudRates, o.Baud), key+"osdp.baud", "%d is none of %v", o.Baud, baudRates)
		check.require(d.WiegandOut == nil, key+"wiegand_out", "the panel would get each badge twice, since this door has osdp too")
	}
	check.require(!d.HasPanel() || d.GPIO == nil, key+"gpio", "a relay would open this door whatever its panel decides")
	check.require(d.BadgeBits == 26 || d.BadgeBits == 34, key+"badge_bits", "%d is neither 26 nor 34", d.BadgeBits)
	most := map[bool]int{true: 65535, false: 255}[d.BadgeBits == 34]
	check.require(d.Facility >= 0 && d.Facility <= most, key+"facility", "%d is not between 0 and %d, as badge_bits = %d needs", d.Facility, most, d.BadgeBits)
}
