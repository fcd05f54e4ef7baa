#!/usr/bin/env bash
# Usage: fuzz.sh BUILD SECONDS [c]   Fuzzes each parser for that long, or only the PAM module's.
set -euo pipefail
build=$1 seconds=$2
"$(dirname "$0")/packages.sh" clang-22 libclang-rt-22-dev

clang-22 -std=gnu23 -D_GNU_SOURCE -Wall -Wextra -Werror -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -o "$build/reply_fuzz" cmd/pam_mien/{reply,fuzz/reply_fuzz}.c
echo "The PAM module's reply reader"
"$build/reply_fuzz" -max_total_time="$seconds" -max_len=2048 -artifact_prefix="$build/" 2>&1 | tail -n 1
[[ ${3:-} != c ]] || exit 0

grep -rHo --exclude-dir=build --include='*_test.go' '^func Fuzz\w*' . | while IFS=: read -r file target; do
  echo "${target#func }"
  go test "$(dirname "$file")" -run '^$' -fuzz "^${target#func }\$" -fuzztime "${seconds}s" -fuzzminimizetime 1s | tail -n 4
done
