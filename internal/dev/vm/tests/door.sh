# shellcheck shell=bash
# The packaged service opens a door on a GPIO line, which gpio-sim makes.
# shellcheck source=internal/dev/vm/lib.sh
source internal/dev/vm/lib.sh

line_is() { [[ $(<"$line") == "$1" ]]; }
openings() { journalctl MIEN_EVENT=opened -o cat | wc -l; }
refused() { journalctl MIEN_REASON=not_allowed -o cat | grep .; }
# door PULSE ALLOW [GPIO_KEY]
door() {
  cat >/etc/mien/mien.toml <<TOML
timeout = "20s"
[[door]]
name = "front"
liveness = "passive"
allow = [$2]
gpio = { chip = "$chip", line = 3, pulse = "$1" ${3:+, $3} }
TOML
}

step "Setting up"
chip=$(sim_chip door)
line=$(sim_line door 3)/value
install_package build
owner_picture
says 'enrolled owner' mien enroll owner --from /tmp/owner.png

step "The doctor names the drop-in"
door 2s ''
eventually status_has 'permission denied'
mend gpio.conf

step "Nobody is allowed by default"
modprobe v4l2loopback exclusive_caps=1 max_buffers=4 video_nr=10
play /dev/video10 -pix_fmt yuyv422
# This writes each change of the line.
(for ((last = 0; ; )); do read -r now <"$line" && ((now == last)) || echo $((last = now)); read -rt 0.2 <> <(:) || true; done) >/tmp/edges &
eventually refused
eventually status_has '"faults":[]'
says 'line +3: +unnamed +"mien" +output' gpioinfo
[[ ! -s /tmp/edges ]] || fail "the relay moved"

step "One visit, one pulse"
door 2s '"owner"'
eventually grep -q 0 /tmp/edges
sleep 6
[[ $(xargs </tmp/edges) == '1 0' && $(openings) == 1 ]] || fail "the line went $(xargs </tmp/edges)"
says 'relay delivered' journalctl MIEN_EVENT=opened -o verbose

step "A pulse ends at shutdown"
door 1m '"owner"'
systemctl restart mien
eventually line_is 1
systemctl stop mien.socket mien.service
line_is 0 || fail "the door stays open"

step "An active-low relay rests high"
stop "$feeder"
door 2s '' 'active_low = true'
systemctl start mien
eventually line_is 1
step "Passed"
