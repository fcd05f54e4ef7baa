#!/usr/bin/env bash
# Usage: desktop.sh PROGRAMS SCRATCH MODULE_AND_OPTIONS   Makes new namespaces into a machine for tests of login, and waits.
# It has the unpacked PROGRAMS, and a PAM folder of its own with pam_faillock. The account owner has the password "secret".
set -euo pipefail
programs=$1 scratch=$2 module=$3
[[ $$ == 1 ]] || { echo "This runs only under unshare --mount --pid --fork." >&2; exit 2; }

mount -t tmpfs -o mode=755 scratch "$scratch"
mkdir "$scratch"/{etc,work}
mount -t overlay -o "lowerdir=$programs/usr:/usr" usr /usr
mount -t overlay -o "lowerdir=$programs/etc:/etc,upperdir=$scratch/etc,workdir=$scratch/work" etc /etc
mkdir -p /tmp/.X11-unix
for folder in /run /tmp/.X11-unix /var/lib /var/log /var/cache; do mount -t tmpfs -o mode=1777 private $folder; done
mkdir -p /run/faillock /var/lib/lightdm-data
useradd --no-log-init --home-dir /run/home --password "$(openssl passwd -6 secret)" owner
install -d -m700 -o owner /run/home
install -m660 -o owner /dev/null /run/faillock/owner

cat >/etc/pam.d/common-auth <<PAM
auth required pam_faillock.so preauth silent
auth [success=2 default=ignore] $module
auth [success=1 default=ignore] pam_unix.so try_first_pass nodelay
auth [default=die] pam_faillock.so authfail
auth required pam_permit.so
PAM
echo '@include common-auth' | tee /etc/pam.d/{login,gdm-password,sddm,polkit-1,hyprlock} >/dev/null
echo 'session required pam_permit.so' | tee /etc/pam.d/common-session{,-noninteractive} >/dev/null
printf 'ALL ALL=(ALL) ALL\nDefaults !fqdn,timestamp_timeout=0\n' | install -m440 /dev/stdin /etc/sudoers

# LightDM would give Xvfb options for a real screen.
# shellcheck disable=SC2016 # for the script
printf '#!/bin/sh\nexec Xvfb "$1" -nolock -ac\n' | install /dev/stdin /run/x-server
mkdir /run/{sessions,dbus}
dbus-daemon --session --address=unix:path=/run/dbus/system_bus_socket --fork # its greeter wants a system bus
[[ ! -e /dev/tty0 ]] || mount --bind /dev/null /dev/tty0 # or it would switch the real console
printf '[Desktop Entry]\nName=Brief\nExec=true\n' >/run/sessions/brief.desktop
printf '[greeter]\nallow-debugging=true\n' >/etc/lightdm/lightdm-gtk-greeter.conf
cat >/etc/lightdm/lightdm.conf <<CONF
[LightDM]
dbus-service=false
greeter-user=root
sessions-directory=/run/sessions
[Seat:*]
xserver-command=/run/x-server
session-wrapper=/usr/bin/env
greeter-session=lightdm-gtk-greeter
user-session=brief
CONF
echo ready
sleep infinity &
wait
