#!/usr/bin/env bash
# Usage: models.sh DEST [FOLDER]   Puts the pretrained files in DEST, checked.
# They come from FOLDER, else from conda-forge if micromamba is there, else from their author.
set -euo pipefail
dest=$1 from=${2:-}

declare -A sums=(
  [dlib_face_recognition_resnet_model_v1.dat]=55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30
  [shape_predictor_5_face_landmarks.dat]=c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888
)
intact() { [[ -f $1 ]] && sha256sum --check --status <<<"${sums[${1##*/}]}  $1"; }

mkdir -p "$dest"
install -m644 "$(pkg-config --variable=prefix opencv4)/share/opencv4/haarcascades/"haarcascade_frontalface_{alt2,default}.xml "$dest"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for name in "${!sums[@]}"; do
  intact "$dest/$name" && continue
  echo "Fetching $name"
  if [[ -z $from ]] && command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --no-deps --prefix "$scratch/conda" --channel conda-forge face_recognition_models >/dev/null
    from=$scratch/conda
  fi
  if [[ -n $from ]]; then
    file=$(find -L "$from" -name "$name" -print -quit)
  else
    file=$scratch/$name
    curl --fail --silent --show-error --location "https://github.com/davisking/dlib-models/raw/master/$name.bz2" | bunzip2 >"$file" || true
  fi
  if ! intact "$file"; then
    echo "No intact $name was found. Put it in a folder, and run: make MODELS=FOLDER" >&2
    exit 1
  fi
  install -m644 "$file" "$dest"
done
