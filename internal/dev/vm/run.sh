#!/usr/bin/env bash
# Usage: run.sh RIG SCRIPT   Boots a guest without a network, runs SCRIPT in it as root
# under systemd, prints its output and exits with its status.
#
# The guest sees the host's /usr, and the checkout at /src, both read-only. SCRIPT is a
# path in the checkout, and starts in /src. What it leaves in /out is in RIG/out afterwards.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../../..") rig=$(realpath "$1")
script=$(realpath --relative-to "$checkout" "$2")
rm -rf "$rig/out"
mkdir -p "$rig"/out/etc/{dbus-1,systemd/system}
cd "$rig/out"

cp /etc/ld.so.cache etc/
cp /usr/share/base-passwd/passwd.master etc/passwd
cp /usr/share/base-passwd/group.master etc/group
ln -s ../usr/lib/os-release etc/os-release
tr -d - </proc/sys/kernel/random/uuid >etc/machine-id
printf 'passwd: files systemd\ngroup: files systemd\n' >etc/nsswitch.conf
cp -a /etc/{pam.d,security,login.defs,debconf.conf} etc/
cp -a /var/lib/pam /var/lib/dpkg/info/libpam-runtime.templates .
for unit in ldconfig systemd-hwdb-update systemd-journal-catalog-update systemd-firstboot; do
  ln -s /dev/null "etc/systemd/system/$unit.service"
done
cat >etc/systemd/system/rig.service <<UNIT
[Unit]
Wants=dbus.socket
After=dbus.socket
[Service]
Type=oneshot
WorkingDirectory=/src
ExecStart=/bin/bash -c 'bash $script >/out/log 2>&1; echo \$\$? >/out/status; systemctl -ff poweroff'
UNIT
truncate -s 1G var.img
PATH=$PATH:/usr/sbin mkfs.ext4 -q var.img

shares=()
share() { shares+=(-virtfs "local,path=$2,mount_tag=$1,security_model=none,multidevs=remap,readonly=${3:-on}"); }
share usr /usr
share alternatives /etc/alternatives
share rig "$rig"
share src "$checkout"
share out "$rig/out" off

# Emulated vector arithmetic is hundreds of times slower, and would miss every deadline.
# So the guest's clock counts instructions, one a nanosecond, whatever the host's load.
touch log
timeout "${LIMIT:-2400}" qemu-system-x86_64 -accel tcg -icount shift=0 -cpu max -m 2048 \
  -nodefaults -nic none -display none -no-reboot -serial file:console -serial null "${shares[@]}" \
  -drive file=var.img,format=raw,if=virtio -kernel ../vmlinuz -initrd ../initrd.cpio \
  -append "console=ttyS0 quiet panic=-1 mitigations=off systemd.unit=rig.service" </dev/null &
trap 'kill $! 2>/dev/null || true' EXIT
tail --pid $! -n +1 -f log
[[ -f status ]] || { echo "The guest did not finish $script: see $rig/out/console" >&2; exit 1; }
exit "$(<status)"
