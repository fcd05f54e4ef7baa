# shellcheck shell=bash
# The daemon verifies a face from real V4L2 devices, which v4l2loopback makes.
# shellcheck source=internal/dev/vm/lib.sh
source internal/dev/vm/lib.sh

verify() { mien verify owner --liveness passive; }
plug() { modprobe v4l2loopback exclusive_caps=1,1 max_buffers=4 "$@"; }
unplug() { eventually rmmod v4l2loopback && udevadm settle; } # once the daemon has let go

step "No camera yet"
start_daemon
owner_picture
says 'enrolled owner' mien enroll owner --from /tmp/owner.png
says 'no_camera.*no camera was found' verify

configure 30s loop=/dev/video10
for format in 'YUYV -pix_fmt yuyv422' 'MJPG -c:v mjpeg -q:v 2 -pix_fmt yuvj422p' 'GREY -pix_fmt gray' 'Y16 -pix_fmt gray16le'; do
  read -ra words <<<"$format"
  step "Verifying from ${words[0]}"
  plug video_nr=10 card_label=Front
  play /dev/video10 "${words[@]:1}"
  says "'${words[0]}" v4l2-ctl -d /dev/video10 --get-fmt-video
  says 'granted owner' verify
  stop "$feeder"
  unplug
done

step "A format that cannot be read"
plug video_nr=10 card_label=Front
play /dev/video10 -pix_fmt rgb565le
says 'no_camera.*no format that mien reads: it offers RGBP 248x184' verify
stop "$feeder"
unplug

step "Swapped numbers, across a restart"
says 'no_camera.*unplugged' verify
stop "$daemon"
plug video_nr=10,11 card_label=Back,Front
play /dev/video10 -pix_fmt gray -vf lut=0
back=$feeder
play /dev/video11 -pix_fmt yuyv422
start_daemon
says 'Front at /dev/video11' mien status
says 'granted owner' verify

step "A stall"
says 'no_camera.*frames' during kill -STOP "$feeder"
says 'no_camera.*frames' verify
kill -CONT "$feeder"
says 'granted owner' verify

step "Another camera never stands in"
stop "$feeder"
stop "$back"
unplug
plug video_nr=10 card_label=Back
play /dev/video10 -pix_fmt yuyv422
says 'no_camera.*"Front" was first used' verify

step "A frozen picture"
rm /var/lib/mien/cameras.json
v4l2-ctl -d /dev/video10 --set-ctrl sustain_framerate=1
kill -STOP "$feeder"
says 'no_camera.*repeats one frame' verify
stop "$feeder"
unplug
step "Passed"
