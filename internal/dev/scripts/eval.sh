#!/usr/bin/env bash
# Usage: eval.sh BUILD DATA [PART...]   Prints the accuracy tables, and draws BUILD/det.png.
# A part is claims, door, verification, identification or cohort. Without any, it prints them all.
set -euo pipefail
shopt -s extglob
build=$1 data=$(realpath "$2")
shift 2
(($#)) || set -- claims door verification identification cohort

# table TITLE COLUMNS CELLS PROTOCOL ARGUMENTS... prints a row for each system. CELLS is for jq.
table() {
  local title=$1 columns=$2 cells=$3 protocol=$4
  shift 4
  printf '\n%s, on %s\n\n| System | %s |\n|---|%s\n' "$title" "$(basename "$protocol")" "$columns" "${columns//+([^|])/---}|"
  "$build/bin/mien-lab" eval "$protocol.tsv" --json "$@" |
    jq -r "\"| \" + ([.system, $cells] | map(tostring) | join(\" | \")) + \" |\""
}

# Each claim is judged alone, since an impostor who is enrolled too is easier to refuse.
claims() {
  local protocol systems
  for protocol in badge-test turned east-asia wild-test other-day walk-up vidtimit-32; do
    systems=fused,cosine,embedding,embedding-l1
    [[ $protocol != other-day ]] || systems+=,classic
    table "Claims" 'Refused, % | False accepts | EER, % | FRR at FAR 1e-4, % | Probes without a face | Not enrolled' \
      '.frr, .false_accepts, .eer, .["frr_at_far_1e-4"], .failed_to_acquire, .failed_to_enroll' "$data/$protocol" --alone --system $systems
  done
}

door() {
  local size
  for size in 150 10000; do
    table "A gallery of $size" 'Named rightly, % | Of | Misnamed | Strangers named | Of' \
      '.identification["recognition_rate", "probes", "misnamed", "strangers_named", "strangers"]' "$data/wild-test" --gallery $size --system fused,cosine
  done
}

verification() {
  local protocol plot=(--det "$build/det.png")
  for protocol in other-day vidtimit-32; do
    table "Li and Narayanan's Tables 1 and 2" 'EER, %' .eer "$data/$protocol" --system gmm,gmm-zt,gmm-jfa,gmm-svm,sparse \
      --cohort "$data/train" --ratio l2,l1 --supervectors mean,mean-shifted --problem A,B "${plot[@]}"
    plot=()
  done
}

identification() {
  local protocol
  for protocol in vidtimit-32 other-day; do
    table "Majumdar and Ward's Table 1" 'Recognised, %' .identification.recognition_rate "$data/$protocol" --system hmm,msc,mmv --eigenfaces 20,40,60,80
  done
}

# Half of vidtimit-32's people make the protocol, and the other half a cohort from the same camera.
cohort() {
  local scratch=$build/cohort half role person sample path
  for half in 0 1; do
    rm -rf "$scratch" && mkdir "$scratch"
    awk -F'\t' -v OFS='\t' -v data="$data" -v half=$half -v others="$scratch/others.tsv" 'NR == 1 { print; next }
      !($2 in side) { side[$2] = people++ % 2 }
      { $4 = data "/" $4; if (side[$2] == half) print; else print >others }' "$data/vidtimit-32.tsv" >"$scratch/half-$half.tsv"
    while IFS=$'\t' read -r role person sample path; do
      [[ $role != enroll ]] || install -D -m644 "$path" "$scratch/people/$person/$sample-${path##*/}"
    done <"$scratch/others.tsv"
    table "ZT-norm with the training people" 'EER, %' .eer "$scratch/half-$half" --system gmm,gmm-zt,gmm-jfa --cohort "$data/train"
    table "ZT-norm with the other half" 'EER, %' .eer "$scratch/half-$half" --system gmm-zt,gmm-jfa --cohort "$scratch/people"
  done
  rm -rf "$scratch"
}

for part in "$@"; do
  case $part in
    claims) claims ;;
    door) door ;;
    verification) verification ;;
    identification) identification ;;
    cohort) cohort ;;
    *) echo "There is no part called $part" >&2 && exit 2 ;;
  esac
done
