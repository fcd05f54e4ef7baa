# shellcheck shell=bash
# The daemon copes with vivid, a driver that acts as hardware does. It shows no face.
# shellcheck source=internal/dev/vm/lib.sh
source internal/dev/vm/lib.sh

look() { mien identify --liveness passive "$@"; }
vivid() { echo vivid.0 >"/sys/bus/platform/drivers/vivid/$1"; }
descriptors() { find "/proc/$daemon/fd" -mindepth 1 ! -lname 'socket:*' | wc -l; }

step "The automatic choice, beside a metadata node"
start_daemon
modprobe vivid n_devs=1 node_types=0x20001 meta_cap_nr=0 vid_cap_nr=1 num_inputs=1 input_types=0
udevadm settle
configure 3s any=auto metadata=/dev/video0
says 'auto, now vivid-000-vid-cap at /dev/video1' mien status
says 'no_camera.*metadata' look --camera metadata

step "A format that another program left, and its controls"
v4l2-ctl -d /dev/video1 --set-fmt-video width=320,height=180,pixelformat=RGBP --set-ctrl brightness=100
says no_face look
says "640/480.*'YUYV'" v4l2-ctl -d /dev/video1 --get-fmt-video
says 'brightness: 100' v4l2-ctl -d /dev/video1 --get-ctrl brightness
eventually is_idle
before=$(descriptors)

step "Two names for one device"
configure 3s number=/dev/video1 link="$(echo /dev/v4l/by-path/*-video-index0)" any=auto
says 'no_face.*no_face' during look --camera link
says 'mien reads YUYV 640x480.*frames a second' mien doctor

step "A busy device"
eventually is_idle
v4l2-ctl -d /dev/video1 --stream-mmap 2>/tmp/streaming &
other=$!
eventually grep -q '<' /tmp/streaming
says 'no_camera.*busy' look
says 'busy.*fuser' mien doctor
stop "$other"

step "An unplug and a replug"
says 'no_camera.*unplugged' during vivid unbind
says 'no_camera.*unplugged' look
vivid bind
udevadm settle
says no_face look --camera any

step "Nothing has leaked"
eventually is_idle
(($(descriptors) == before)) || fail "$before descriptors became $(descriptors)"
! grep /dev/video "/proc/$daemon/maps" || fail "buffers are still mapped"

step "A daemon without permission"
stop "$daemon"
chown -R nobody /var/lib/mien /run/mien
setpriv --reuid nobody --regid nogroup --clear-groups miend &>>/out/miend.log &
eventually mien status
says 'permission denied.*group' mien doctor
step "Passed"
