#!/usr/bin/env bash
# Usage: fit.sh BUILD DATA PART...   Fits the built-in numbers again, with the models in BUILD.
# A part is background, recogniser or liveness. Build again after each, since the next builds on it.
# The part left-out changes nothing, and reports how a fit of liveness does on cameras and people that it has not seen.
set -euo pipefail
lab=$1/bin/mien-lab data=$2
bundle=sface
[[ ! -e $1/share/mien/fallback ]] || bundle=dlib
shift 2

# into FILE COMMAND... keeps the old file if the command fails.
into() {
  local fitted
  fitted=$("${@:2}")
  printf '%s\n' "$fitted" >"$1"
}

liveness() {
  local photos
  mapfile -t photos < <(awk -F'\t' -v data="$data" '$1 == "enroll" && n++ < 200 { print "--photos=" data "/" $4 }' "$data/wild-fit.tsv")
  "$lab" fit --liveness "$data"/liveness/{nuaa,turns} --live "$data/train/grid" --photos "$data/train/london" --photos "$data/train/grid" "${photos[@]}" "$@"
}

for part in "$@"; do
  case $part in
    background) "$lab" train "$data/train" --out enroll/background/default.model ;;
    recogniser) into "capture/bundle/$bundle.json" "$lab" fit "$data"/{wild,badge}-fit.tsv "$data"/train/{london,orl,grid} ;;
    liveness) into realtime/liveness/table.json liveness ;;
    left-out) liveness --leave-out ;;
    *) echo "There is no part called $part" >&2 && exit 2 ;;
  esac
done
