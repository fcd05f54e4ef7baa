#!/usr/bin/env bash
# Links as $CXX does, for go build -extld. gocv names every module of OpenCV, with all that those load.
# This names only those that mien calls, and leaves gocv's wrappers of the others unbound.
set -euo pipefail
arguments=()
for argument in "$@"; do
  [[ $argument == -lopencv_* && ! $argument =~ ^-lopencv_(core|imgproc|imgcodecs|videoio|dnn|objdetect|calib3d|features2d|flann)$ ]] || arguments+=("$argument")
done
exec "${CXX:-g++}" "${arguments[@]}" -Wl,--unresolved-symbols=ignore-in-object-files
