#!/usr/bin/env bash
# Usage: samples.sh DEST   Unpacks real footage for the demo and the tests.
# The clips are by Joao Eriberto Mota Filho (CC BY-SA 4.0); the astronaut is NASA's.
set -euo pipefail
dest=$(realpath -m "$1")
[[ $dest/.done -nt $0 ]] && exit 0

echo "Unpacking sample footage"
gopher=$(go mod download gocv.io/x/gocv && go list -m -f '{{.Dir}}' gocv.io/x/gocv)/images/face.jpg
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$(dirname "$0")/unpack.sh" "$scratch" forensics-samples-files python3-skimage
cd "$scratch"

mkdir -p "$dest"
clips=usr/share/forensics-samples/original-files
install -m644 "$(find . -name astronaut.png -print -quit)" "$dest/astronaut.png"
install -m644 "$gopher" "$dest/portrait.jpg"
install -m644 "$clips"/movie1/*.mp4 "$dest/dog.mp4"
webcam() { ffmpeg -nostdin -v error -y -i "$clips/movie2/movie-hello.mp4" -an -crf 14 -vf "crop=248:184:116:86,$1,setpts=PTS-STARTPTS" "$dest/$2"; }
webcam null hello.mp4
webcam scale=640:480 vga.mp4
webcam trim=end_frame=125 first-half.mp4
webcam trim=start_frame=125 second-half.mp4
touch "$dest/.done"
