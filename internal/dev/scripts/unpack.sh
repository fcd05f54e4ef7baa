#!/usr/bin/env bash
# Usage: unpack.sh DEST PACKAGE...   Unpacks Debian's packages without installing them.
set -euo pipefail
dest=$(realpath -m "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
download() { apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$@"; }
download "${@:2}" || { if ((EUID == 0)); then apt-get update -qq; else sudo apt-get update -qq; fi && download "${@:2}"; }
mkdir -p "$dest"
for package in *.deb; do dpkg-deb --extract "$package" "$dest"; done
