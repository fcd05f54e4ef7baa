# shellcheck shell=bash
# The first release's package is upgraded, and face login goes on working.
# shellcheck source=internal/dev/vm/lib.sh
source internal/dev/vm/lib.sh

types() { stdbuf -oL pamtester "$2" alice authenticate <<<"$1"; }

step "Installing the release"
printf 'root:*:20000::::::\n' >/etc/shadow
useradd --uid 1001 alice
chpasswd -c SHA256 <<<alice:secret
systemctl start systemd-logind
install_package build/released/build
echo '@include common-auth' >/etc/pam.d/console
printf 'auth required pam_mien.so liveness=passive\n' >/etc/pam.d/locker
pam-auth-update --enable mien
owner_picture
says 'enrolled alice' mien enroll alice --login --from /tmp/owner.png
modprobe v4l2loopback exclusive_caps=1 max_buffers=4 video_nr=10
play /dev/video10 -pix_fmt yuyv422
configure 20s desk=auto
says 'Enter for face.*success' types '' locker

step "Upgrading"
says 'Unpacking mien .* over' dpkg --force-depends --force-confold --install build/mien_*.deb
eventually status_has '"recogniser":"SFace'
eventually status_has '"rebuilding":0'

step "Logging in"
says 'Enter for face.*success' types '' locker
says 'Enter for face.*success' types secret console
says '1 of 4.*Password: .*success' types $'\nsecret' console
step "Passed"
