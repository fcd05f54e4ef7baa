# shellcheck shell=bash
# Commands, an exit button, a door contact and a relay that fails, on lines that gpio-sim makes. It needs no camera.
# shellcheck source=internal/dev/vm/lib.sh
source internal/dev/vm/lib.sh

relay_is() { [[ $(<"$(sim_line relay 0)/value") == "$1" ]]; }
door_has() { [[ $(mien door list --json) == *"$1"* ]]; }
door_lacks() { door_has '"name":"front"' && ! door_has "$1"; }
logged() { grep -E "$1" /out/miend.log; }
# Both switches close to ground.
button() { echo "pull-$1" >"$(sim_line inputs 0)/pull"; }
swing() {
  if [[ $1 == open ]]; then echo pull-up; else echo pull-down; fi >"$(sim_line inputs 1)/pull"
  eventually door_has "\"open\":$([[ $1 == open ]] && echo true || echo false)"
}
press() {
  button down
  eventually relay_is 1
  button up
}

step "Setting up"
relay=$(sim_chip relay) inputs=$(sim_chip inputs)
mkdir -p /etc/mien
cat >/etc/mien/mien.toml <<TOML
[[door]]
name = "front"
liveness = "passive"
gpio = { chip = "$relay", line = 0, pulse = "1m" }
exit_button = { chip = "$inputs", line = 0, active_low = true }
contact = { chip = "$inputs", line = 1, active_low = true, held_open_after = "3s" }
TOML

step "Lines that another program has are faults, and are tried again"
gpioset --mode=signal "$relay" 0=0 &
relay_user=$!
gpioset --mode=signal "$inputs" 0=1 &
button_user=$!
is_taken() { [[ $(gpioinfo | grep -c gpioset) == 2 ]]; }
eventually is_taken
start_daemon
eventually status_has "door front, relay: line 0 of /dev/$relay: device or resource busy"
eventually status_has "door front, exit button: line 0 of /dev/$inputs: device or resource busy"
says 'cannot open front: relay failed' mien door open front
says 'cannot hold front: the relay has failed' mien door hold front --for 1h
stop "$relay_user"
stop "$button_user"
eventually door_lacks 'resource busy'
says '"mien" +input +active-low \[used pull-up\]' gpioinfo
relay_is 0 || fail "a command that failed was carried out later"

step "The button starts a pulse, and the opening door ends it"
swing shut
press
swing open
relay_is 0 || fail "the pulse goes on"
door_lacks forced || fail "leaving counts as force"

step "Held open"
eventually door_has held_open
swing shut
logged 'Cleared.*alarm=held_open' >/dev/null || fail "the alarm did not clear"

step "Forced"
sleep 3 # a door that has just shut may bounce
swing open
door_has forced || fail "there is no alarm"
swing shut
logged 'Cleared.*alarm=forced' >/dev/null || fail "the alarm did not clear"

step "A relay that vanishes during a hold"
says 'held unlocked by root' mien door hold front --for 1h
relay_is 1 || fail "the hold does not reach the relay"
echo 0 >"$SIM/relay/live"
eventually door_has '"mode":"locked","unlocked":false'
eventually status_has "door front, relay: line 0 of /dev/$relay: lstat /dev/$relay: no such file"
echo 1 >"$SIM/relay/live"
sed -i "/^gpio/s/$relay/$(<"$SIM/relay/bank0/chip_name")/" /etc/mien/mien.toml # gpio-sim may give it another number
eventually door_lacks 'door front, relay'
says 'held unlocked by root' mien door hold front --for 1h
relay_is 1 || fail "the relay has not come back"

step "A lockdown ends the hold, outlasts a crash, and lets people leave"
says 'LOCKED DOWN by root' mien door lockdown front
relay_is 0 || fail "the hold goes on"
stop "$daemon"
start_daemon
says 'the door is locked down' mien door open front
swing shut
press
door_has '"mode":"lockdown","unlocked":true' || fail "the button has ended the lockdown"
swing open
relay_is 0 || fail "the pulse goes on"

step "A hold ends at shutdown"
mien door release front
mien door hold front --for 1h
kill "$daemon"
wait "$daemon"
relay_is 0 || fail "the door stays unlocked"
step "Passed"
