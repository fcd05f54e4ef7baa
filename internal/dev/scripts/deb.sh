#!/usr/bin/env bash
# Usage: deb.sh BUILD VERSION   Makes BUILD/mien_VERSION_ARCH.deb.
set -euo pipefail
umask 022
build=$1 version=$2 arch=$(dpkg --print-architecture)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/debian/mien
libdir=/usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
pamdir=$libdir/security

DESTDIR=$root PREFIX=/usr SYSCONFDIR=/etc PAMDIR=$pamdir "$(dirname "$0")/install.sh" "$build"
mkdir -p "$root/DEBIAN"
strip "$root"/usr/bin/* "$root$pamdir/pam_mien.so"

touch "$scratch/debian/control"
# Debian's libraries come first, since another compiler may have put its own ahead of them.
libraries=$(cd "$scratch" && dpkg-shlibdeps -O --warnings=0 -l"$libdir" -l"${libdir#/usr}" "$root"/usr/bin/{miend,mien-lab} "$root$pamdir/pam_mien.so")
sed -e "s/@VERSION@/$version/" -e "s/@ARCH@/$arch/" -e "s/@SIZE@/$(du -sk "$root" | cut -f1)/" \
  -e "s/@LIBRARIES@/${libraries#*=}/" systemd/debian/control >"$root/DEBIAN/control"
install systemd/debian/{postinst,prerm,postrm} "$root/DEBIAN"
(cd "$root" && find etc -type f -printf '/%p\n' >DEBIAN/conffiles && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)

rm -f "$build"/mien_*.deb
dpkg-deb --root-owner-group -Zzstd -z9 --build "$root" "$build/mien_${version}_$arch.deb"
