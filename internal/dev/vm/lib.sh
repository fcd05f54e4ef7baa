# shellcheck shell=bash
# What the guest's scripts share. They start in the checkout, as root.
set -euo pipefail
PATH=$PWD/build/bin:$PATH

step() { echo "[${SECONDS}s] $*"; }

fail() {
  echo "FAILED: $*"
  tail -n 20 /out/miend.log 2>/dev/null || journalctl -n 40 --no-pager
  exit 1
}

# says PATTERN COMMAND...   Checks what a command prints, whatever its exit status.
says() {
  local said
  said=$("${@:2}" 2>&1) || true
  [[ $said =~ $1 ]] || fail "${*:2} does not say $1: $said"
}

# eventually COMMAND...   Waits until a command succeeds.
eventually() {
  local deadline=$((SECONDS + 120))
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || fail "waited in vain for: $*"
    sleep 0.5
  done
}

# stop PID   Ends a job of this script.
stop() {
  kill -KILL "$1"
  wait "$1" 2>/dev/null || true
}

# start_daemon   Runs miend with its defaults, and sets $daemon to its PID.
start_daemon() {
  mkdir -p /etc/mien
  miend &>>/out/miend.log &
  # shellcheck disable=SC2034 # for the caller
  daemon=$!
  eventually mien status
}

# install_package FOLDER   Installs what make deb built there. The guest has the host's libraries, but no dpkg database.
install_package() {
  PATH=/usr/sbin:/usr/bin
  export DEBIAN_FRONTEND=noninteractive
  rm -f /usr/sbin/policy-rc.d # a container forbids services with it
  mkdir -p /var/lib/{dpkg/info,apt/lists/partial} /var/cache/{debconf,apt/archives/partial} /var/log/apt
  cp -a /out/pam /var/lib/
  cp /out/libpam-runtime.templates /var/lib/dpkg/info/
  dpkg --force-depends --install "$1"/mien_*.deb &>/out/dpkg.log || fail "$(cat /out/dpkg.log)"
}

# mend DROP_IN   Runs the command with which the doctor names a drop-in.
mend() {
  local command
  command=$(mien doctor | sed -n "s/.*Run: \(.*$1.*\)/\1/p" || true)
  [[ $command ]] || fail "the doctor does not name $1"
  bash -c "${command//sudo /}" || fail "the service does not start with $1"
}

# owner_picture   Makes /tmp/owner.png. Enrolling from a whole clip would take minutes.
owner_picture() { ffmpeg -v error -ss 3.7 -i build/samples/first-half.mp4 -frames:v 1 /tmp/owner.png; }

# play DEVICE FFMPEG_OPTION...   Feeds a loopback device a talking man, and sets $feeder to the PID.
# The guest manages about ten frames a second, so it gets his first word in slow motion.
play() {
  [[ -f /tmp/word.y4m ]] || ffmpeg -nostdin -v error -r 10 -i build/samples/first-half.mp4 -frames:v 36 /tmp/word.y4m
  ffmpeg -nostdin -v error -re -stream_loop -1 -i /tmp/word.y4m "${@:2}" -f v4l2 "$1" &
  # shellcheck disable=SC2034 # for the caller
  feeder=$!
  eventually grep -qs : "/sys/class/video4linux/${1##*/}/format"
}

SIM=/sys/kernel/config/gpio-sim

# sim_chip NAME   Makes a GPIO chip of 8 lines, and prints what the kernel calls it.
sim_chip() {
  modprobe gpio-sim
  mountpoint -q /sys/kernel/config || mount -t configfs configfs /sys/kernel/config
  mkdir -p "$SIM/$1/bank0"
  echo 8 >"$SIM/$1/bank0/num_lines"
  echo 1 >"$SIM/$1/live"
  cat "$SIM/$1/bank0/chip_name"
}

# sim_line NAME NUMBER   Prints the folder with a line's value and pull.
sim_line() { echo "/sys/devices/platform/$(<"$SIM/$1/dev_name")/$(<"$SIM/$1/bank0/chip_name")/sim_gpio$2"; }

status_has() { [[ $(mien status --json) == *"$1"* ]]; }
is_idle() { ! status_has '"open":true'; }

# configure TIMEOUT NAME=SOURCE...
configure() {
  {
    echo "timeout = '$1'"
    for camera in "${@:2}"; do printf "[[camera]]\nname = '%s'\nsource = '%s'\n" "${camera%=*}" "${camera#*=}"; done
  } >/tmp/mien.toml
  mv /tmp/mien.toml /etc/mien/mien.toml
  eventually status_has "[{\"name\":\"${2%=*}\""
}

# during COMMAND...   Runs a command while an attempt has the first camera open, and prints the verdict.
during() {
  eventually is_idle
  mien identify --liveness passive 2>&1 &
  eventually status_has '"open":true'
  "$@"
  wait $!
}
