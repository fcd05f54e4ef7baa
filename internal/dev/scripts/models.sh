#!/usr/bin/env bash
# Usage: models.sh BUILD [FOLDER|fallback]   Puts one set of pretrained files in BUILD/share/mien, checked.
# Without a folder the standard set comes from $MODELS_URL or else its makers, and failing that the
# fallback takes its place. BUILD/models keeps both sets.
set -euo pipefail
# shellcheck source=internal/dev/scripts/model-sets.sh
source "$(dirname "$0")/model-sets.sh"
dest=$1/share/mien cache=$1/models choice=${2:-}

mkdir -p "$cache"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

keep() { intact "$1" && install -C -m644 "$1" "$cache"; }
found() { find -L "$1" -name "$2" -type f -print -quit; }

# has_any FOLDER NAME...
has_any() {
  local name
  for name in "${@:2}"; do [[ -z $(found "$1" "$name") ]] || return 0; done
  return 1
}

# take FOLDER NAME... needs each of the files, even one that the cache has.
take() {
  local name file faults=()
  for name in "${@:2}"; do
    file=$(found "$1" "$name")
    if [[ -z $file ]]; then
      faults+=("$name is missing from $1.")
    elif ! keep "$file"; then
      faults+=("$file is damaged or another model: its SHA-256 is not ${sums[$name]}.")
    fi
  done
  ((${#faults[@]} == 0)) || fail "${faults[@]}" "$(dirname "$0")/models.txt says where each file comes from."
}

# download URL SECONDS gives up after that long without progress.
download() {
  curl --fail --silent --show-error --location --connect-timeout "$2" --speed-time "$2" --speed-limit 1000 --max-filesize 100M "$1"
}

# fetch NAME SECONDS tries each address, and says what is wrong with those that fail.
fetch() {
  local name=$1 address fault
  for address in ${MODELS_URL:-${makers[$name]}}; do
    if fault=$(download "${address%/}/$name" "$2" 2>&1 >"$scratch/$name"); then
      keep "$scratch/$name" && return
      fault="what was sent is damaged: its SHA-256 is wrong"
    fi
    echo "  $name: $fault" >&2
  done
}

fetch_standard() {
  local name patience=4
  holds "$cache" "${standard[@]}" && return
  [[ ! -e $dest/fallback ]] || patience=2 # every make tries again, so it must not take long
  echo "Fetching the standard models"
  for name in "${standard[@]}"; do
    intact "$cache/$name" || fetch "$name" $patience &
  done
  wait
  holds "$cache" "${standard[@]}"
}

# dlib's files come from conda-forge if micromamba is there, else from their author.
fetch_fallback() {
  local name
  holds "$cache" "${fallback[@]}" && return
  echo "Fetching the fallback models"
  if command -v micromamba >/dev/null &&
    micromamba create --quiet --yes --no-deps --prefix "$scratch/conda" --channel conda-forge face_recognition_models >/dev/null; then
    take "$scratch/conda" "${fallback[@]}"
    return
  fi
  for name in "${fallback[@]}"; do
    download "${makers[$name]}/$name.bz2" 15 | bunzip2 >"$scratch/$name" 2>/dev/null || true
    keep "$scratch/$name" || fail "No intact $name could be fetched. Put a set of models in a folder, and run: make MODELS=FOLDER" \
      "$(dirname "$0")/models.txt says where each file comes from."
  done
}

# use_fallback WHY
use_fallback() {
  local opencv
  fetch_fallback
  opencv=$(pkg-config --variable=prefix opencv4)/share/opencv4/haarcascades
  install -C -m644 "${cascades[@]/#/"$opencv/"}" "$cache"
  place fallback "$cache" "$dest"
  cat >&2 <<NOTICE
Using the fallback models, $1. They refuse more people than the standard ones.
To get those, run make again where huggingface.co and github.com can be reached, or put the
standard files of $(dirname "$0")/models.txt in a folder and run: make MODELS=FOLDER
NOTICE
}

# What is in place need not be fetched again, even if the cache has gone.
for name in "${standard[@]}" "${fallback[@]}"; do
  [[ -e $cache/$name ]] || keep "$dest/$name" || true
done

if [[ $choice == fallback ]]; then
  use_fallback "as asked"
elif [[ -z $choice ]]; then
  if fetch_standard; then place standard "$cache" "$dest"; else use_fallback "since the standard ones could not be fetched"; fi
else
  folder=${choice/#\~\//${HOME:-}/} # not every shell expands MODELS=~/folder
  [[ -d $folder ]] || fail "MODELS must be a folder or the word fallback, and there is no folder $folder."
  if ! has_any "$folder" "${standard[@]}" && has_any "$folder" "${fallback[@]}"; then
    take "$folder" "${fallback[@]}"
    use_fallback "since $folder holds no others"
  else
    take "$folder" "${standard[@]}"
    place standard "$cache" "$dest"
  fi
fi
