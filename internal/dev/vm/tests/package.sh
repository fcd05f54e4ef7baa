# shellcheck shell=bash
# The life of the package under real systemd, logind and libpam.
# shellcheck source=internal/dev/vm/lib.sh
source internal/dev/vm/lib.sh

property() { systemctl show --value -p "$1" mien; }
add_account() { useradd --uid "$2" "$1" && chpasswd -c SHA256 <<<"$1:secret"; }
# types TEXT SERVICE ACCOUNT   Authenticates as a getty would.
types() { stdbuf -oL pamtester "$2" "$3" authenticate <<<"$1"; }
# in_session local|remote ACCOUNT COMMAND   Runs a shell command in a session of logind's.
in_session() {
  local where=(--setenv=XDG_SEAT=seat0 --setenv=XDG_VTNR=1 su "$2")
  [[ $1 == local ]] || where=(script -qec "login -h example.org -f $2" /dev/null)
  echo "${*:3}; exit" >/tmp/commands
  systemd-run --quiet --wait --pipe "${where[@]}" </tmp/commands
}
verdicts() { journalctl MIEN_EVENT=verdict -o cat | wc -l; }
restarted() { (($(property NRestarts) > 0)) && systemctl is-active mien; }

step "Installing"
printf 'root:*:20000::::::\n' >/etc/shadow
printf 'alice ALL=(ALL) ALL\nDefaults !fqdn,passwd_tries=1\n' | install -m440 /dev/stdin /etc/sudoers
cp /etc/pam.d/common-auth /tmp/common-auth
echo '@include common-auth' >/etc/pam.d/locker
cp /etc/pam.d/su /etc/pam.d/sudo
add_account alice 1001
add_account bob 1002
systemctl start systemd-logind
install_package build
says '^active' systemctl is-active mien
says 'People: 0' property StatusText
says '^mien' ps -o user= -p "$(property MainPID)"
[[ -s /etc/credstore.encrypted/mien.key && ! -e /var/lib/mien/key ]] || fail "the key is not a credential"
cmp /etc/pam.d/common-auth /tmp/common-auth || fail "PAM changed before it was asked to"
says 'level for mien.service: (0\..|1\.[0-5])' systemd-analyze security mien
systemd-analyze security mien | tail -n 1

step "Enrolling from the camera"
modprobe v4l2loopback exclusive_caps=1 max_buffers=4 video_nr=10
play /dev/video10 -pix_fmt yuyv422
configure 15s desk=auto
says 'enrolled alice' env SUDO_USER=alice mien enroll
says 'enrolled bob' mien enroll bob --login --from build/samples/astronaut.png
says 'Enrolled.*for login' journalctl MIEN_PERSON=alice MIEN_BY=root
says 'People: 2' property StatusText

step "Logging in"
printf 'Name: Finger\nDefault: no\nPriority: 260\nAuth-Type: Primary\nAuth:\n\t[success=end default=ignore] pam_deny.so finger\n' >/usr/share/pam-configs/finger
pam-auth-update --enable mien finger
says 'finger.*pam_mien.*pam_unix' grep ^auth /etc/pam.d/common-auth # at fprintd's priority
pam-auth-update --package --remove finger
rm /usr/share/pam-configs/finger
says 'Enter for face.*success' types secret locker alice
says '1 of 4.*Password: .*success' types $'\nsecret' locker alice
sed -i 's/pam_mien.so/& liveness=passive/' /etc/pam.d/common-auth
says 'Enter for face.*success' types '' locker alice
says 'not accepted.*Password: .*failure' types $'\nwrong' locker bob
says 'granted' journalctl MIEN_SERVICE=locker MIEN_PERSON=alice MIEN_RESULT=granted

step "In sessions"
says 'success' in_session local alice 'echo | pamtester locker alice authenticate'
says '1 of 4' in_session local alice 'echo | sudo -S true'
before=$(verdicts)
says 'Password: .*remote' in_session remote alice 'echo | pamtester locker alice authenticate; echo | sudo -S true; echo | su bob; mien verify alice'
(($(verdicts) == before)) || fail "a remote login opened the camera"

step "The sandbox, and its drop-in"
configure 15s desk=auto yard=rtsp://127.0.0.1:9/none
mend network.conf
says 'no_camera.*refused' mien verify alice --camera yard
configure 15s desk=auto
stop "$feeder"

step "Reload, stop, socket activation and the watchdog"
systemctl reload mien
systemctl stop mien.service 2>/dev/null
says '^success' property Result
echo "It stopped in $((($(property InactiveEnterTimestampMonotonic) - $(property ActiveExitTimestampMonotonic)) / 1000)) ms"
says alice mien list
kill -STOP "$(property MainPID)"
says '^Password: .*success' types secret locker alice
eventually restarted
says 'Watchdog timeout' journalctl -u mien

step "A new account with an old name and uid, while the daemon is stopped"
says 'bob .* yes' mien list
systemctl stop mien.service 2>/dev/null
userdel bob
add_account bob 1002
says '^Password: ' types secret locker bob

step "Upgrading"
sed -i 's/ liveness=passive//' /etc/pam.d/common-auth
cp /etc/mien/mien.toml /tmp/mien.toml
was=$(property MainPID)
sed -i '/^Package: mien$/,/^$/s/^Version: .*/Version: 0/' /var/lib/dpkg/status
says 'over \(0\)' dpkg --force-depends --install build/mien_*.deb
[[ $(property MainPID) != "$was" ]] || fail "the old daemon runs on"
cmp /etc/mien/mien.toml /tmp/mien.toml || fail "the config changed"
says 'Enter for face' types secret locker alice

step "Removing"
says 'Removing mien' apt remove --yes mien
cmp /etc/pam.d/common-auth /tmp/common-auth || fail "PAM is not as it was"
says '^Password: .*success' types secret locker alice
[[ -f /var/lib/mien/people/alice.mien && ! -e /run/mien/mien.sock ]] || fail "removal left the wrong things"

step "Purging"
says 'Purging configuration' apt purge --yes mien
for path in /var/lib/mien /etc/mien /etc/credstore.encrypted/mien.key; do [[ ! -e $path ]] || fail "$path is left"; done
step "Passed"
