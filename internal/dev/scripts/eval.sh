#!/usr/bin/env bash
# Usage: eval.sh BUILD DATA   Prints the accuracy tables, and draws BUILD/det.png.
set -euo pipefail
shopt -s extglob
build=$1 data=$2

# table TITLE COLUMNS CELLS PROTOCOL ARGUMENTS... prints a row for each system. CELLS is for jq.
table() {
  local title=$1 columns=$2 cells=$3 protocol=$4
  shift 4
  printf '\n%s, on %s\n\n| System | %s |\n|---|%s\n' "$title" "$protocol" "$columns" "${columns//+([^|])/---}|"
  "$build/bin/mien-lab" eval "$data/$protocol.tsv" --json "$@" |
    jq -r "\"| \" + ([.system, $cells] | map(tostring) | join(\" | \")) + \" |\""
}

table "Li and Narayanan's Table 1" 'EER, %' .eer other-day \
  --system gmm,gmm-zt,gmm-jfa,gmm-svm,sparse,fused --cohort "$data/train" --det "$build/det.png"
table "Their Table 2" 'EER, %' .eer other-day \
  --system sparse --ratio l2,l1 --supervectors mean,mean-shifted --problem A,B
for protocol in other-day talking-synthetic; do
  table "Majumdar and Ward's Table 1" 'Recognised, %' .identification.recognition_rate $protocol \
    --system hmm,msc,mmv --eigenfaces 20,40,60,80
done
for protocol in other-day walk-up talking-synthetic wild-test; do
  more=()
  [[ $protocol != other-day ]] || more=(--system classic)
  table "The daemon" 'EER, % | FRR at FAR 1e-3 | 1e-4 | 1e-5 | False accepts | Refused, % | Named rightly, % | Misnamed | Strangers named' \
    '.eer, .["frr_at_far_1e-3", "frr_at_far_1e-4", "frr_at_far_1e-5"], .false_accepts, .frr, .identification["recognition_rate", "misnamed", "strangers_named"]' \
    $protocol --system fused,embedding "${more[@]}"
done
