# shellcheck shell=bash
# The packaged service stands between badge readers and a panel: Wiegand on gpio-sim, a keyboard from uinput, and a serial port.
# shellcheck source=internal/dev/vm/lib.sh
source internal/dev/vm/lib.sh

# Facility 90 and card 324, between their parity bits.
owner26=00101101000000001010001000
owner34=0000000000101101000000001010001000
trace=/sys/kernel/tracing

verdicts() { journalctl MIEN_EVENT=verdict -o cat | wc -l; }
verdicts_are() { [[ $(verdicts) == "$1" ]]; }
# swipe BITS   Pulls D0 or D1 low for each bit.
swipe() {
  local pulls=("$(sim_line reader 0)/pull" "$(sim_line reader 1)/pull") i
  for ((i = 0; i < ${#1}; i++)); do
    echo pull-down >"${pulls[${1:i:1}]}"
    echo pull-up >"${pulls[${1:i:1}]}"
  done
}
# The kernel's trace has each write to a line, and D0 has the lower number.
sent() { awk '/gpio_value.* set 1/ { line[n++] = $(NF-2); if (n == 1 || $(NF-2) < d0) d0 = $(NF-2) } END { for (i = 0; i < n; i++) printf "%d", line[i] != d0 }' $trace/trace; }
sent_is() { [[ $(sent) == "$1" ]]; }
# passes BITS   Waits for what goes to the panel.
passes() {
  eventually sent_is "$1"
  awk '/gpio_value.* set/ { sub(":", "", $4); if ($NF) { if (n++) gap += $4 - rose; rose = $4; high = 1 } else if (high) { width += $4 - rose; high = 0 } }
    END { printf "pulses of %.0f us, every %.0f us\n", 1e6 * width / n, 1e6 * gap / (n - 1) }' $trace/trace
  echo >$trace/trace
}
# door BADGE_BITS
door() {
  cat >/etc/mien/mien.toml <<TOML
timeout = "20s"
[[door]]
name = "front"
liveness = "passive"
badge_only = true
allow = ["owner"]
facility = 90
badge_bits = $1
wiegand_in = { chip = "$reader", d0 = 0, d1 = 1 }
wiegand_out = { chip = "$panel", d0 = 0, d1 = 1 }
usb_reader = "$keyboard"
TOML
}

step "Setting up"
reader=$(sim_chip reader) panel=$(sim_chip panel)
modprobe -a uinput evdev
mkfifo /tmp/keys
/usr/bin/python3 internal/dev/peers/typist.py </tmp/keys &
exec 3>/tmp/keys
eventually grep -q typist /proc/bus/input/devices
keyboard=/dev/input/$(grep -A4 typist /proc/bus/input/devices | grep -o 'event[0-9]*')
install_package build
chgrp input "$keyboard" && chmod 660 "$keyboard" # as udev does, where the group is older than the device
owner_picture
says 'enrolled owner' mien enroll owner --from /tmp/owner.png --badge 324

step "The doctor names each drop-in"
door 26
printf '[[door]]\nname = "back"\nliveness = "passive"\nbadge_only = true\nosdp = { device = "/dev/ttyS1" }\n' >>/etc/mien/mien.toml
eventually status_has 'door back, osdp: /dev/ttyS1'
for name in gpio serial usb-reader; do mend $name.conf; done
eventually status_has 'door back, osdp: it has no key yet'
door 26
modprobe v4l2loopback exclusive_caps=1 max_buffers=4 video_nr=10
play /dev/video10 -pix_fmt yuyv422
eventually status_has '"faults":[]'
mountpoint -q $trace || mount -t tracefs tracefs $trace
echo 1 >$trace/events/gpio/gpio_value/enable

step "Frames with a wrong parity or length are dropped"
before=$(verdicts)
for bad in "1${owner26:1}" "${owner26:0:25}1" "${owner26:1}"; do
  swipe "$bad"
  sleep 1
done
eventually status_has 'wiegand reader: it sent a frame'
verdicts_are "$before" || fail "a bad frame was checked"

step "Somebody else's badge opens nothing"
swipe 10000000100000000000000001
eventually verdicts_are $((before + 1))
says not_enrolled journalctl MIEN_EVENT=verdict -o verbose
sent_is '' || fail "the panel got $(sent)"

step "26 bits come in and go out"
swipe $owner26
passes $owner26

step "A typed number goes out"
echo 0000000324 >&3
passes $owner26

step "34 bits come in and go out"
door 34
sleep 3
eventually status_has '"faults":[]'
swipe $owner34
passes $owner34
step "Passed"
