#!/usr/bin/env bash
# Usage: demo.sh BUILD   Runs the real daemon with recordings as its cameras.
set -euo pipefail
# shellcheck source=internal/dev/scripts/trial.sh
source "$(dirname "$0")/trial.sh"

start_daemon <<TOML
[[camera]]
name = "webcam"
source = "$samples/first-half.mp4"

[[camera]]
name = "dog"
source = "$samples/dog.mp4"

[[camera]]
name = "photo"
source = "$state/photo.y4m"
TOML

wrong=0
# expect TITLE ANSWER ARGUMENTS... runs mien, whose answer must start as given.
expect() {
  local title=$1 want=$2 got
  shift 2
  printf '\n%s\n  $ mien %s\n' "$title" "${*//$samples\//}"
  got=$(mien "$@" 2>"$state/prompts") || true
  sed 's/^/    > /' "$state/prompts"
  echo "  $got"
  [[ $got == "$want"* ]] || { echo "  WRONG: expected $want" && wrong=1; }
}

expect "Enrol a man from one half of a webcam clip." "enrolled owner" enroll owner --from "$samples/second-half.mp4"
expect "Enrol an astronaut from one picture." "enrolled astronaut" enroll astronaut --from "$samples/astronaut.png"

expect "The other half of the clip is his face." "granted owner: match" verify owner --from "$samples/first-half.mp4" --skip-liveness

printf '\nNow a camera plays that half. A recording cannot answer a challenge, so it needs passive liveness.\n'
# passively TITLE ANSWER ARGUMENTS...
passively() {
  if [[ $liveness == passive ]]; then
    expect "$@" --liveness passive
  else
    printf '\nLeft out, since the fallback models refuse passive liveness: %s\n' "$1"
  fi
}
passively "He says who he is." "granted owner: match" verify owner
passively "He says nothing." "granted owner: match" identify
expect "He claims to be the astronaut." "denied astronaut: no_match" verify astronaut
passively "Somebody holds her photo up (simulated)." "denied astronaut: not_live" verify astronaut --camera photo
expect "Her photo meets the default check, a challenge." "denied astronaut: not_live" verify astronaut --camera photo
expect "A dog steps up." "denied: no_face" identify --camera dog
rm "$state/people/owner.mien"
expect "His file, people/owner.mien, has just been deleted." "denied owner: not_enrolled" verify owner
expect "Now he is a stranger." "denied: no_match" identify

echo
if ((wrong)); then echo "Some verdicts were wrong."; else echo "Every verdict was right."; fi
exit $wrong
