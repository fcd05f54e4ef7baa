# shellcheck shell=bash
# What models.sh and install.sh share: the two sets of pretrained files, from models.txt.
declare -A sums makers
standard=() fallback=()
cascades=(haarcascade_frontalface_{alt2,default}.xml)
# shellcheck disable=SC2034 # models.sh reads makers
while read -r kind name sum addresses; do
  sums[$name]=$sum makers[$name]=$addresses
  if [[ $kind == standard ]]; then standard+=("$name"); else fallback+=("$name"); fi
done < <(grep -v '^#' "$(dirname "${BASH_SOURCE[0]}")/models.txt")

fail() { printf '%s\n' "$@" >&2 && exit 1; }

# intact FILE checks a file against the sum for its name.
intact() { [[ -f $1 && $(sha256sum <"$1") == "${sums[${1##*/}]}  -" ]]; }

# holds FOLDER NAME... is true if all those files are intact there.
holds() {
  local name
  for name in "${@:2}"; do intact "$1/$name" || return 1; done
}

# place SET FROM TO leaves one set in TO, and nothing of the other. The marker that
# lets the daemon use the fallback is there only while that set is whole.
place() {
  local from=$2 to=$3
  mkdir -p "$to"
  if [[ $1 == standard ]]; then
    rm -f "$to/fallback" "${fallback[@]/#/"$to/"}" "${cascades[@]/#/"$to/"}"
    install -C -m644 "${standard[@]/#/"$from/"}" "$to"
  else
    rm -f "${standard[@]/#/"$to/"}"
    install -C -m644 "${fallback[@]/#/"$from/"}" "${cascades[@]/#/"$from/"}" "$to"
    install -C -m644 /dev/null "$to/fallback"
  fi
}
