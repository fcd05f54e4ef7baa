#!/usr/bin/env bash
# Usage: kiosk.sh BUILD   Runs a door whose camera is a recording, and prints links to its pages.
set -euo pipefail
# shellcheck source=internal/dev/scripts/trial.sh
source "$(dirname "$0")/trial.sh"

# The man steps up, the doorstep is empty, and then somebody holds a photo up.
ffmpeg -nostdin -v error -i "$samples/first-half.mp4" -i "$state/photo.y4m" -filter_complex \
  'scale=640:480,setsar=1,fps=30,tpad=stop_duration=5:color=0x45505a[man];
   scale=640:480,setsar=1,fps=30,tpad=stop_duration=6:color=0x45505a[photo]; [man][photo]concat' \
  -pix_fmt yuv420p -preset ultrafast -crf 14 "$state/door.mp4"
start_daemon <<TOML
[[camera]]
name = "sample"
source = "$state/door.mp4"

[web]
listen = "127.0.0.1:${PORT:-8465}"
TOML
mien enroll owner --from "$samples/second-half.mp4" --groups residents
mien enroll astronaut --from "$samples/astronaut.png" --groups residents
cat >>"$state/mien.toml" <<TOML
[[door]]
name = "Front door"
allow = ["@residents"]
liveness = "$liveness"
TOML
[[ $liveness == passive ]] ||
  printf '\nLeft out, since the fallback models refuse passive liveness: the door opens. The recording is challenged, and fails.\n'

# A link can name the door only once the daemon has read of it.
for _ in {1..50}; do
  kiosk=$(mien web --kiosk --door "Front door" 2>/dev/null) && break
  sleep 0.1
done

printf '\nOpen these within ten minutes. Ctrl-C stops the door, and deletes its people.\n\n'
echo "  Kiosk: ${kiosk:-$(mien status)}"
echo "  Admin: $(mien web 2>/dev/null)"
echo
mien watch
