#!/usr/bin/env bash
# Usage: pure-go.sh   Lists the packages that need no OpenCV, even in their tests.
set -euo pipefail

# shellcheck disable=SC2016 # $ is the template's
linked=$(go list -test -f '{{range .Deps}}{{if eq . "gocv.io/x/gocv"}}{{$.ImportPath}}{{end}}{{end}}' ./... | sed 's/\.test$//')
# The end-to-end tests link none, but run programs that do.
go list ./... | grep -vFx -e "$linked" -e mien/internal/dev/e2e
