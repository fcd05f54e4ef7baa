# shellcheck shell=bash
# What demo.sh and kiosk.sh share: a daemon in a scratch folder, and a simulated photo.
build=$(realpath "$1")
samples=$build/samples
state=$(mktemp -d)
trap 'kill "${daemon:-}" 2>/dev/null || true; wait; rm -rf "$state"' EXIT

"$build/bin/mien-lab" attack "$samples/astronaut.png" --kind tilted --out "$state/photo.y4m" 2>/dev/null

# A recording cannot answer a challenge, but the fallback offers nothing else.
liveness=passive
# shellcheck disable=SC2034 # for the caller
[[ ! -e $build/share/mien/fallback ]] || liveness=challenge

mien() { "$build/bin/mien" --socket "$state/mien.sock" "$@"; }

# start_daemon <CONFIG
start_daemon() {
  cat >"$state/mien.toml"
  "$build/bin/miend" --config "$state/mien.toml" --state-dir "$state" --socket "$state/mien.sock" 2>"$state/log" &
  daemon=$!
  until mien status &>/dev/null; do
    kill -0 $daemon 2>/dev/null || { cat "$state/log" >&2 && exit 1; }
    sleep 0.1
  done
}
