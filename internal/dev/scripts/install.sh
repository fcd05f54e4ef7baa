#!/usr/bin/env bash
# Usage: install.sh BUILD   Installs under $DESTDIR$PREFIX. The module goes to
# $PAMDIR, and the config and userdel's hook to $SYSCONFDIR. The fallback models need MODELS=fallback.
set -euo pipefail
# shellcheck source=internal/dev/scripts/model-sets.sh
source "$(dirname "$0")/model-sets.sh"
umask 022
build=$1 root=${DESTDIR:-}$PREFIX etc=${DESTDIR:-}$SYSCONFDIR host=systemd/host
models=$build/share/mien

if [[ ${MODELS:-} == fallback ]]; then
  kind=fallback
  { [[ -e $models/fallback ]] && holds "$models" "${fallback[@]}"; } || fail "$models does not hold the fallback models. First run: make MODELS=fallback"
else
  kind=standard
  [[ ! -e $models/fallback ]] || fail "This build has the fallback models, which are installed or packaged only when asked for by name." \
    "Run make again to get the standard ones, or repeat this command with MODELS=fallback."
  holds "$models" "${standard[@]}" || fail "The models in $models are missing or damaged. First run: make"
fi

fill() { # MODE FROM TO
  sed -e "s|@PREFIX@|$PREFIX|g" -e "s|@PAM_MODULE@|$PAMDIR/pam_mien.so|g" "$2" | install -D -m "$1" /dev/stdin "$3"
}
manual() { gzip -9n | install -D -m644 /dev/stdin "$root/share/man/man${1##*.}/$1.gz"; }

install -D -t "$root/bin" "$build"/bin/{miend,mien,mien-lab}
install -D -m644 -t "${DESTDIR:-}$PAMDIR" "$build/lib/pam_mien.so"
place $kind "$models" "$root/share/mien"
install -D -m644 -t "$root/share/mien" systemd/dropins/* $host/mien.toml
install -D -t "$root/libexec/mien" $host/make-key

for unit in systemd/units/*; do fill 644 "$unit" "$root/lib/systemd/system/${unit##*/}"; done
fill 644 $host/sysusers.conf "$root/lib/sysusers.d/mien.conf"
fill 644 $host/udev.rules "$root/lib/udev/rules.d/60-mien.rules"
fill 644 $host/pam-config "$root/share/pam-configs/mien"
fill 755 $host/userdel-hook "$etc/shadow-maint/userdel-post.d/mien"
mkdir -p "$etc/systemd/system/mien.service.d"
# The config may hold passwords. A package does this as it is installed.
if [[ $etc == /etc ]] && command -v systemd-sysusers >/dev/null; then
  systemd-sysusers "$root/lib/sysusers.d/mien.conf"
  [[ -e /etc/mien/mien.toml ]] || install -d -m750 -g mien /etc/mien
fi
[[ -e $etc/mien/mien.toml ]] || fill 644 $host/mien.toml "$etc/mien/mien.toml"

fill 644 $host/mien.bash "$root/share/bash-completion/completions/mien"
fill 644 $host/mien.zsh "$root/share/zsh/vendor-completions/_mien"
fill 644 $host/mien.fish "$root/share/fish/vendor_completions.d/mien.fish"
"$build/bin/mien" --man | manual mien.1
"$build/bin/mien-lab" --man | manual mien-lab.1
"$build/bin/miend" --man | manual miend.8
manual pam_mien.8 <$host/pam_mien.8
install -D -m644 -t "$root/share/doc/mien" README.md CHANGELOG.md $host/model-licences
install -D -m644 -t "$root/share/doc/mien/docs" docs/*.md
install -m644 LICENSE "$root/share/doc/mien/copyright"
